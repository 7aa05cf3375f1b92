/** `pending`: the other side does not have it. `unknown`: it may. `confirmed`: it does. */
export type DeliveryState = 'pending' | 'unknown' | 'confirmed';

export interface Doubt {
  /** Since the first send under this key. */
  ageMs: number;
  /** Since the last moment at which a request of ours could have been on its way. */
  quietMs: number;
  dropsRepeatsForMs: number;
  settleAfterMs: number;
  /** Whether a look-up has just found nothing. False for a channel that has no look-up. */
  lookedUp: boolean;
  /** Whether a running proposal has it approved, and it is still needed. */
  wanted: boolean;
}

/** What to do about a send whose fate is unknown. */
export function settleDoubt(doubt: Doubt): 'send_again' | 'wait' | 'not_arrived' | 'ask_a_person' {
  if (doubt.wanted && doubt.ageMs < doubt.dropsRepeatsForMs) return 'send_again';
  if (!doubt.lookedUp) return 'ask_a_person';
  // An empty look-up proves nothing while the request may still arrive.
  return doubt.quietMs >= doubt.settleAfterMs ? 'not_arrived' : 'wait';
}
