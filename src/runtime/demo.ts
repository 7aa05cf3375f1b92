import { HOUR_MS } from '../domain/common/time.js';
import type { OrderRow, OrderStatus, RowBatch } from '../domain/imports/records.js';
import type { Db } from '../store/db.js';
import { markLoaded, mergeBatch } from '../store/imports/merge.js';
import { markDemoLoaded } from '../store/installation.js';
import { insertShop } from '../store/shops.js';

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
    tour: lateOrders('T', (Math.floor(now / HOUR_MS) - 50) * HOUR_MS),
  };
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
      if (shopId === 'tour') await markDemoLoaded(tx);
    }
  });
}
