import type { OrderRow, RowBatch } from '../../domain/imports/records.js';

interface PageRequest {
  /** When the last finished sync began, or null for every order. The same for each page of one sync. */
  since: number | null;
  /** The page before's `next`, or null to begin. */
  cursor: string | null;
}

interface Page {
  batch: RowBatch;
  next: string | null;
}

export const NO_ORDER_READ =
  'The shop shows no orders, so none could be tried. Test the connection again once it has one.';

/** A shop's API. Each method fails with BAD_CREDENTIALS, RATE_LIMITED, UNAVAILABLE or UPSTREAM_REFUSED. */
export interface OrderSource {
  /** The optional fields that the platform has, so that no value there means "none". */
  states: (keyof OrderRow)[];
  /** Whether the platform has holds, so that no event means "no hold". */
  hasHolds: boolean;
  /** Where the shop hides orders once they reach some age, the time of the oldest that it shows now. */
  oldestShown?(signal?: AbortSignal): Promise<Date | null>;
  /** Proves the credentials and scopes by reading an order, and returns warnings. */
  check(signal?: AbortSignal): Promise<string[]>;
  /**
   * A sync gives the changed orders, then every open one, so that holds and stock are always current. An order
   * comes whole, at most once a page, and may come again on a later page, which is then the newer.
   */
  fetchPage(request: PageRequest, signal?: AbortSignal): Promise<Page>;
  /** Null only when the shop says that it has no such order. See `oldestShown` for one that is merely hidden. */
  readOrder(order: Pick<OrderRow, 'order_id' | 'source_id'>, signal?: AbortSignal): Promise<OrderRow | null>;
}
