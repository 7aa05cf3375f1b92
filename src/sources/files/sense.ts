// Times that can each be read, and that cannot all be true. Many of them mean that a column is misread.

import { someOf } from '../../domain/common/text.js';
import { DAY_MS, HOUR_MS } from '../../domain/common/time.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import type { Remark } from '../../domain/imports/remarks.js';
import type { Draft } from './order-draft.js';
import type { RowReader } from './row-reader.js';

/** A payment may be taken as the parcel leaves. */
const SLACK_MS = HOUR_MS;
/** A time with only its day may be up to a day early, and so may one from another system's zone. */
const LONG_BEFORE_MS = 2 * DAY_MS;
const ORDERS_NAMED = 5;

/** Over half, or over a fifth once there are enough to rule out chance. */
const areMany = ({ count, of }: { count: number; of: number }): boolean =>
  count > of / 2 || (count >= 10 && count > of / 5);

class Tally {
  count = 0;
  of = 0;
  readonly ids: string[] = [];

  add(id: string, isOdd: boolean): void {
    this.of++;
    if (isOdd && this.count++ <= ORDERS_NAMED) this.ids.push(id);
  }
}

export class SenseChecks {
  private readonly shippedBeforePaid = new Tally();
  private readonly paidBeforeOrdered = new Tally();

  constructor(private readonly reader: RowReader) {}

  see({ order, hasShippingHour, mayShipUnpaid }: Draft): void {
    const { order_id, status, paid_at, created_at, shipped_at, partly_shipped } = order;
    if (paid_at !== null && created_at !== null)
      this.paidBeforeOrdered.add(order_id, paid_at < created_at - LONG_BEFORE_MS);
    if (shipped_at === null || mayShipUnpaid || !this.reader.has('paid_at')) return;
    if (paid_at !== null)
      this.shippedBeforePaid.add(order_id, shipped_at + (hasShippingHour ? SLACK_MS : DAY_MS) <= paid_at);
    // With the two columns exchanged, an order that waits has a shipping time and no payment time.
    else if ((status === 'paid' && !partly_shipped) || !this.reader.has('status'))
      this.shippedBeforePaid.add(order_id, true);
  }

  /** Refuses a file with many such rows, and lists a few. */
  conclude(): Remark[] {
    const { reader } = this;
    const isRefused = (odd: { count: number; of: number }): boolean =>
      areMany(odd) && !reader.layout.mapping.trust_dates;
    const remarks: Remark[] = [];
    for (const spellings of reader.spellings.values()) {
      const fault = spellings.halfConverted();
      if (fault) throw refuseFile(fault);
      const strays = spellings.strays();
      if (!strays) continue;
      if (isRefused(strays)) throw refuseFile({ code: 'dates_apart', ...strays });
      remarks.push({
        code: 'dates_apart',
        count: strays.count,
        name: `"${strays.column}": ${strays.one.date}`,
      });
    }
    for (const [code, { count, of, ids }, field] of [
      ['shipped_before_paid', this.shippedBeforePaid, 'shipped_at'],
      ['paid_before_ordered', this.paidBeforeOrdered, 'created_at'],
    ] as const) {
      const columns = { paid: reader.nameOf('paid_at') ?? '', other: reader.nameOf(field) ?? '' };
      if (isRefused({ count, of })) throw refuseFile({ code, count, of, ids, ...columns });
      if (count > 0) remarks.push({ code, count, name: someOf(ids, ORDERS_NAMED) });
    }
    return remarks;
  }
}
