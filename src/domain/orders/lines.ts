import { createHash } from 'node:crypto';

const NO_SKU = 'no-sku-';

/**
 * A line with no SKU must be kept too, or its fulfiller would never be asked for it. Its stand-in matches no stock,
 * and does not hold the name, which may have to be erased.
 */
export function skuOrStandIn(sku: string | null, name: string | null): string | null {
  if (sku || !name) return sku || null;
  return NO_SKU + createHash('sha256').update(name).digest('hex').slice(0, 8);
}

export const isStandIn = (sku: string): boolean => sku.startsWith(NO_SKU);

/** A line as its fulfiller reads it. */
export function lineText({
  sku,
  name,
  quantity,
}: {
  sku: string;
  name: string | null;
  quantity: number;
}): string {
  if (!name) return `${quantity} × ${sku}`;
  return `${quantity} × ${name}${isStandIn(sku) ? '' : ` (${sku})`}`;
}
