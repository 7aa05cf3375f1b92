// The public Olist data set, from the folder that the command names, and how it stood at any moment.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { setUp } from '../scripts/set-up.js';
import { quietLifetime } from '../src/evaluation/acceptance/instance.js';
import type { Lifetime } from '../src/runtime/lifetime.js';
import { startPostgres } from '../test/support/postgres.js';
import { startStack } from './stack.js';

export const zone = 'America/Sao_Paulo';

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('Name the folder that holds olist_orders_dataset.csv and olist_order_items_dataset.csv.');
  process.exit(2);
}
export const rowsOf = (name: string) =>
  Papa.parse<Record<string, string>>(readFileSync(join(folder, name), 'utf8'), {
    header: true,
    skipEmptyLines: true,
  }).data;
export const items = rowsOf('olist_order_items_dataset.csv');
const withItems = new Set(items.map(({ order_id }) => order_id));
// The files do not say when an order was cancelled, so such orders cannot be rewound.
export const orders = rowsOf('olist_orders_dataset.csv').filter(
  ({ order_id, order_status, order_approved_at }) =>
    order_approved_at && withItems.has(order_id) && !['canceled', 'unavailable'].includes(order_status),
);
export const endsLate = new Map(
  orders.map(
    ({ order_id, order_delivered_customer_date: arrived, order_estimated_delivery_date: promised }) => [
      order_id,
      !arrived || arrived.slice(0, 10) > promised.slice(0, 10),
    ],
  ),
);

/** The orders that changed after `since`, as they stood at `now`. Both are on the files' own clock. */
export function changedOrders(since: string, now: string) {
  return orders.flatMap((order) => {
    const known = (time: string) => (time <= now ? time : '');
    const paid = known(order.order_approved_at);
    const shipped = known(order.order_delivered_carrier_date);
    const delivered = known(order.order_delivered_customer_date);
    if (!paid || ![paid, shipped, delivered].some((time) => time > since)) return [];
    const dates = { order_delivered_carrier_date: shipped, order_delivered_customer_date: delivered };
    return [{ ...order, ...dates, order_status: shipped || delivered ? 'shipped' : 'approved' }];
  });
}

/** Runs `work` on a product of its own, whose one shop is in the data's zone. */
export async function onOwnStack(
  work: (stack: Awaited<ReturnType<typeof startStack>>) => Promise<void>,
  settings = async (_lifetime: Lifetime) => ({}),
) {
  setUp();
  const lifetime = quietLifetime();
  try {
    const { url } = await startPostgres(lifetime);
    const stack = await startStack({ postgresUrl: url, lifetime }, { settings: await settings(lifetime) });
    await stack.admin('setShop', { shop: 'bench', time_zone: zone });
    await work(stack);
  } finally {
    await lifetime.stop();
  }
}
