import { addDays, DAY_MS, dayOf, HOUR_MS, startOfDay } from '../domain/common/time.js';
import type { OrderRow, OrderStatus, RowBatch } from '../domain/imports/records.js';
import type { Shop } from '../domain/shops/shop.js';
import { TOUR_SHOP } from '../domain/shops/shop.js';
import { insertAnswer } from '../store/chases/answers.js';
import type { Db } from '../store/db.js';
import { markLoaded, mergeBatch } from '../store/imports/merge.js';
import { markDemoLoaded } from '../store/installation.js';
import { getShop, insertShop } from '../store/shops/shops.js';

const shanghai = (time: string): number => Date.parse(`2026-10-10T${time}:00+08:00`);

function order(order_id: string, status: OrderStatus, paid_at: number, amount: string): OrderRow {
  const plain = { partly_shipped: false, refund_requested: false, exemption: null, source_id: null };
  return { order_id, status, paid_at, created_at: paid_at - HOUR_MS / 12, amount, currency: 'CNY', ...plain };
}

/** Three late orders: one short of stock, one on hold, and one that nothing explains. */
function lateOrders(prefix: string, firstPaidAt: number): RowBatch {
  const id = (number: number): string => `${prefix}100${number}`;
  const stock = (sku: string, available: number) => ({
    sku,
    available,
    net_of_orders: false,
    counted_at: null,
  });
  return {
    orders: ['398.00', '79.00', '129.00'].map((amount, index) =>
      order(id(index + 1), 'paid', firstPaidAt + index * HOUR_MS, amount),
    ),
    lines: [
      { order_id: id(1), sku: 'KETTLE-1L', quantity: 2, name: 'Electric kettle, 1 L' },
      { order_id: id(2), sku: 'MUG-BLUE', quantity: 1, name: 'Blue mug' },
      { order_id: id(3), sku: 'TEA-250G', quantity: 1, name: 'Green tea, 250 g' },
    ],
    stock: [stock('KETTLE-1L', 0), stock('MUG-BLUE', 40), stock('TEA-250G', 25)],
    events: [
      { order_id: id(2), type: 'warehouse_hold', at: firstPaidAt + 6 * HOUR_MS, note: 'Held for review' },
    ],
  };
}

/** The tour's three fulfillers, one for each late order: its usual hours to ship, and how long ago it last did. */
const TOUR_FULFILLERS = [
  { fulfiller: 'Kettle supplier', sku: 'KETTLE-1L', usualHours: 20, lastShippedHoursAgo: 120 },
  { fulfiller: 'Main warehouse', sku: 'MUG-BLUE', usualHours: 14, lastShippedHoursAgo: 2 },
  { fulfiller: 'Tea maker', sku: 'TEA-250G', usualHours: 58, lastShippedHoursAgo: 6 },
];
const TOUR_SHIPMENTS_EACH = 50;

/** The three late orders with seven weeks of made-up history, so that every sign and command has something to show. */
function tour(now: number): RowBatch {
  const hoursAgo = (hours: number): number => (Math.floor(now / HOUR_MS) - hours) * HOUR_MS;
  const batch = lateOrders('T', hoursAgo(50));
  function add(
    order_id: string,
    paid_at: number,
    line: { sku: string; fulfiller: string },
    history = {},
  ): void {
    const status = 'shipped_at' in history ? 'shipped' : 'paid';
    batch.orders.push({
      ...order(order_id, status, paid_at, '99.00'),
      deliver_by: paid_at + 7 * DAY_MS,
      ...history,
    });
    batch.lines.push({ order_id, ...line, quantity: 1, name: null, ship_by: paid_at + 3 * DAY_MS });
  }

  for (const [place, { usualHours, lastShippedHoursAgo, ...line }] of TOUR_FULFILLERS.entries()) {
    const isKettle = place === 0;
    Object.assign(batch.lines[place] ?? {}, {
      fulfiller: line.fulfiller,
      ship_by: hoursAgo(isKettle ? 10 : -24),
    });
    Object.assign(batch.orders[place] ?? {}, { deliver_by: hoursAgo(isKettle ? -40 : -120) });
    if (isKettle) for (const hours of [16, 5]) add(`T11${hours}`, hoursAgo(hours), line);
    for (let count = 0; count < TOUR_SHIPMENTS_EACH; count++) {
      // One in twelve sticks for five days, and so arrives late.
      const handlingHours = usualHours + ((count * 7) % 13) - 6 + (count % 12 === 11 ? 120 : 0);
      const shipped_at = hoursAgo(lastShippedHoursAgo + 22 * count);
      const arrives = shipped_at + (60 + (count % 5) * 6) * HOUR_MS;
      const history = { shipped_at, delivered_at: arrives < now ? arrives : null };
      add(`T0${place}${10 + count}`, shipped_at - handlingHours * HOUR_MS, line, history);
    }
  }
  return batch;
}

function demoShops(now: number): Record<string, RowBatch> {
  const shopA = lateOrders('A', shanghai('09:00'));
  const others = [
    order('A1004', 'paid', shanghai('12:00'), '79.00'),
    order('A1005', 'shipped', shanghai('08:00'), '129.00'),
    order('A1006', 'cancelled', shanghai('08:30'), '79.00'),
  ];
  return {
    A: { ...shopA, orders: [...shopA.orders, ...others] },
    B: { orders: [order('B1001', 'paid', shanghai('09:00'), '59.00')], lines: [], stock: [], events: [] },
    tour: tour(now),
  };
}

/** One fulfiller has promised a day, and another has let its day pass. The third has yet to be asked. */
async function addTourAnswers(tx: Db, shop: Shop): Promise<void> {
  const today = dayOf(new Date(), shop.time_zone);
  const said = { answer: 'ships_on', recorded_by: 'the tour' } as const;
  await insertAnswer(
    tx,
    shop,
    { ...said, order_id: 'T1001', fulfiller: 'Kettle supplier', day: addDays(today, -1) },
    0,
    startOfDay(today, shop.time_zone, -1),
  );
  await insertAnswer(
    tx,
    shop,
    { ...said, order_id: 'T1003', fulfiller: 'Tea maker', day: addDays(today, 2) },
    0,
  );
}

/** Loads the demo shops, all or nothing. A real shop that has one of their ids is left alone. */
export async function loadDemo(db: Db): Promise<void> {
  const exportedAt = new Date();
  await db.transaction().execute(async (tx) => {
    for (const [shopId, rows] of Object.entries(demoShops(exportedAt.getTime()))) {
      if (!(await insertShop(tx, { id: shopId, time_zone: 'Asia/Shanghai' }))) continue;
      const merge = { tx, shopId, exportedAt, dated: true };
      await mergeBatch(merge, rows);
      await markLoaded(merge, rows.stock.length > 0 ? ['orders', 'items', 'stock', 'events'] : ['orders']);
      if (shopId !== TOUR_SHOP) continue;
      await addTourAnswers(tx, await getShop(tx, shopId));
      await markDemoLoaded(tx);
    }
  });
}
