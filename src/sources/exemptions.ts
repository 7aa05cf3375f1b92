/** Platforms have no field for these, so shops and their apps mark them with a tag or a shipping method. */
export function isPreorderTag(tag: string): boolean {
  return /^(pre[-_ ]?orders?|预售)$/i.test(tag.trim());
}

const AT_THE_SHOP =
  /^(local[-_ ]?pick[- ]?up|(in[- ])?store pick[- ]?up|pick[- ]?up(_location| in[- ]store|$)|click (&|and|\+) collect)/i;
const COLLECTED =
  /pick[- ]?up|collect(ion)? (in|from|at) (the )?(store|shop)|abholung|afhalen|retrait (en|au|sur) |recogida (en tienda|local)|retirada (na loja|no local)|ritiro in |自提|自取/i;
const CARRIED =
  /point|locker|station|relais|parcel|paket|courier|carrier|deliver|ship|post|\b(dhl|ups|dpd|gls|fedex|usps|evri|hermes)\b|自提[点柜]|驿站/i;

/** Collection at the shop. A carrier's pick-up point or locker still has to be shipped to. */
export function isPickupMethod(method: string): boolean {
  return AT_THE_SHOP.test(method.trim()) || (COLLECTED.test(method) && !CARRIED.test(method));
}
