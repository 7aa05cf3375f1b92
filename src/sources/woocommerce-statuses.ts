import type { OrderStatus } from '../domain/imports/records.js';

/** For its exports and its API alike. `on-hold` awaits payment; `scheduled` is paid and not yet due. */
export const WOOCOMMERCE_STATUSES: Record<string, OrderStatus | 'scheduled'> = {
  pending: 'unpaid',
  'pending payment': 'unpaid',
  'on-hold': 'unpaid',
  failed: 'unpaid',
  draft: 'unpaid',
  'auto-draft': 'unpaid',
  'checkout-draft': 'unpaid',
  processing: 'paid',
  'pre-ordered': 'scheduled',
  completed: 'shipped',
  cancelled: 'cancelled',
  refunded: 'cancelled',
  trash: 'cancelled',
};
