// Reads a real WooCommerce shop, changes nothing, and prints how each order is understood, to compare with the shop:
// WOO_KEY=… WOO_SECRET=… npm run check:woocommerce -- https://shop.example.com
import { isDeepStrictEqual } from 'node:util';
import { connectSource } from '../../src/sources/live/connect-source.js';
import { SourceSettings } from '../../src/sources/live/settings.js';
import { sync } from './live/sync.js';

const [url] = process.argv.slice(2);
if (!url || !process.env.WOO_KEY || !process.env.WOO_SECRET)
  throw new Error("Give the shop's address, and set WOO_KEY and WOO_SECRET.");

const settings = SourceSettings.parse({
  kind: 'woocommerce',
  url,
  key_env: 'WOO_KEY',
  secret_env: 'WOO_SECRET',
});
const source = connectSource(settings, { secret: (name) => process.env[name] });

function report(claim, holds) {
  console.log(`${holds ? 'ok' : 'FAILED'}: ${claim}`);
  if (!holds) process.exitCode = 1;
}

for (const warning of await source.check()) console.log(`Warning: ${warning}`);
const { orders, lines } = await sync(source);
console.table(
  orders.slice(-50).map(({ order_id, status, exemption, terms, stated_causes, paid_at }) => ({
    order_id,
    is: [status, exemption, terms, ...stated_causes].filter(Boolean).join(' '),
    paid_at: paid_at && new Date(paid_at).toISOString(),
    to_ship: lines
      .filter((line) => line.order_id === order_id)
      .reduce((sum, { quantity }) => sum + quantity, 0),
  })),
);

const open = orders.filter(({ status }) => status === 'paid');
report('the shop has an open order to try', open.length > 0);
const later = new Set((await sync(source, Date.now() + 86_400_000)).orders.map(({ order_id }) => order_id));
report(
  'a later sync shows every open order again, changed or not',
  open.every(({ order_id }) => later.has(order_id)),
);
for (const order of open.slice(-5))
  report(
    `order ${order.order_id} reads the same alone`,
    isDeepStrictEqual(await source.readOrder(order), order),
  );
report(
  'an order that does not exist reads as missing',
  (await source.readOrder({ order_id: '2147483647', source_id: '2147483647' })) === null,
);
