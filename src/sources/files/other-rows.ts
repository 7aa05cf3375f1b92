import { foldName } from '../../domain/common/names.js';
import type { ContactRow, StockRow } from '../../domain/imports/records.js';
import { skuOrStandIn } from '../../domain/orders/lines.js';
import type { RowPlace } from './order-draft.js';
import type { Collector } from './order-rows.js';
import type { RowReader } from './row-reader.js';
import { Refusal, readId } from './values.js';

export function itemCollector(row: RowReader): Collector {
  let order_id: string | null = null;
  return {
    endTable() {
      order_id = null;
    },
    add(batch) {
      const isLaterLine = order_id !== null && row.unit !== 'record' && row.cell('order_id') === undefined;
      if (isLaterLine) row.note('later_line');
      else order_id = row.required('order_id');
      const platform = row.layout.mapping.row_per_line;
      const given = platform ? row.optional('sku') : row.required('sku');
      const quantity = row.quantity();
      const name = row.optional('name');
      const stated = { fulfiller: row.optional('fulfiller'), ship_by: row.optional('ship_by') };
      const refund = row.optional('refund');
      if (refund === 'requested') row.note('refund_on_item');
      if (refund === 'unknown') row.note('unknown_refund');
      const sku = platform ? skuOrStandIn(given, name) : given;
      if (platform && given === null) row[sku === null ? 'skip' : 'note']('no_sku');
      if (order_id === null || sku === null) return;
      batch.lines.push({ order_id, sku, quantity: refund === 'done' ? 0 : quantity, name, ...stated });
    },
  };
}

export type StockWatcher = (stock: StockRow, place: RowPlace) => void;

export function stockCollector(row: RowReader, watch?: StockWatcher): Collector {
  const net_of_orders = row.layout.mapping.net_of_orders === true;
  // An export with a row for each location gives one total for each SKU.
  const totals = new Map<string, StockRow>();
  return {
    add(batch) {
      // A platform's product list has rows with no SKU, such as the parent of some variants.
      if (net_of_orders && row.cell('sku') === undefined) return row.skip('no_sku');
      const sku = row.required('sku');
      const available = row.optional('available');
      const counted_at = row.optional('counted_at');
      if (available === null) return row.skip('untracked');
      if (sku === null) return;
      const stock = { sku, available, net_of_orders, counted_at };
      if (row.has('location')) {
        totals.set(sku, { ...stock, available: available + (totals.get(sku)?.available ?? 0) });
      } else {
        batch.stock.push(stock);
        watch?.(stock, { record: row.read - 1, position: row.row.position });
      }
    },
    finish(batch) {
      for (const stock of totals.values()) batch.stock.push(stock);
    },
  };
}

export function eventCollector(row: RowReader): Collector {
  return {
    add(batch) {
      const order_id = row.required('order_id');
      const type = row.required('type');
      const at = row.required('at');
      const note = row.optional('note');
      if (order_id !== null && type !== null && at !== null) batch.events.push({ order_id, type, at, note });
    },
  };
}

export function contactCollector(row: RowReader): Collector {
  const firsts = new Map<string, ContactRow & { position: number }>();
  return {
    add(batch) {
      const name = readId(row.cell('name') ?? '');
      const [email, lang] = [row.optional('email'), row.optional('lang')];
      if (name instanceof Refusal) return void row.refuse('name', name.fault);

      const first = firsts.get(foldName(name));
      if (!first) {
        firsts.set(foldName(name), { name, email, lang, position: row.row.position });
        batch.contacts ??= [];
        batch.contacts.push({ name, email, lang });
      } else if (first.email?.toLowerCase() === email?.toLowerCase() && first.lang === lang)
        row.skip('repeated_contact');
      else row.refuse('name', { code: 'other_contact', other: first.position, unit: row.unit });
    },
  };
}
