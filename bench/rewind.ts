// `npm run rewind -- FOLDER` asks whether priorities foretell late deliveries, on the public Olist data set. Each
// weekday morning it imports only what was known by then, and lists the overdue orders under the 24-hour rule.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DateTime } from 'luxon';
import Papa from 'papaparse';
import { setUp } from '../scripts/set-up.js';
import { allPages } from '../src/client/client.js';
import { quietLifetime } from '../src/rigs/acceptance/instance.js';
import { startPostgres } from '../test/support/postgres.js';
import { startStack } from './stack.js';

const zone = 'America/Sao_Paulo';
const [FIRST, LAST] = ['2017-03-01T09:00', '2018-08-24T09:00'].map((day) => DateTime.fromISO(day, { zone }));
const RECENT_DAYS = 30;

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('Name the folder that holds olist_orders_dataset.csv and olist_order_items_dataset.csv.');
  process.exit(2);
}
const rowsOf = (name: string) =>
  Papa.parse<Record<string, string>>(readFileSync(join(folder, name), 'utf8'), {
    header: true,
    skipEmptyLines: true,
  }).data;
const items = rowsOf('olist_order_items_dataset.csv');
const withItems = new Set(items.map(({ order_id }) => order_id));
// The files do not say when an order was cancelled, so such orders cannot be rewound.
const orders = rowsOf('olist_orders_dataset.csv').filter(
  ({ order_id, order_status, order_approved_at }) =>
    order_approved_at && withItems.has(order_id) && !['canceled', 'unavailable'].includes(order_status),
);
const endsLate = new Map(
  orders.map(
    ({ order_id, order_delivered_customer_date: arrived, order_estimated_delivery_date: promised }) => [
      order_id,
      !arrived || arrived.slice(0, 10) > promised.slice(0, 10),
    ],
  ),
);

/** The orders that changed after `since`, as they stood at `now`. Both are on the files' own clock. */
function changedOrders(since: string, now: string) {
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

function report(title: string, seen: { priority: string; isLate: boolean }[]) {
  const late = (list: typeof seen) => list.filter(({ isLate }) => isLate).length;
  const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;
  for (const level of ['high', 'normal', 'low']) {
    const own = seen.filter(({ priority }) => priority === level);
    const lift = (late(own) / own.length / (late(seen) / seen.length)).toFixed(2);
    const shares = [percent(own.length, seen.length), percent(late(own), own.length)];
    console.log(
      `| ${title} | ${level} | ${shares.join(' | ')} | ${lift} | ${percent(late(own), late(seen))} |`,
    );
  }
}

setUp();
const lifetime = quietLifetime();
try {
  const { url } = await startPostgres(lifetime);
  const { admin, agent, load } = await startStack({ postgresUrl: url, lifetime });
  await admin('setShop', { shop: 'bench', time_zone: zone });
  const seen = [];
  let since = '';
  for (let morning = FIRST; morning <= LAST; morning = morning.plus({ days: 1 })) {
    if (morning.weekday > 5) continue;
    const [now, as_of] = [morning.toFormat('yyyy-MM-dd HH:mm:ss'), morning.toISO()];
    const changed = changedOrders(since, now);
    const newIds = new Set(
      changed.filter((order) => order.order_approved_at > since).map((order) => order.order_id),
    );
    for (const rows of [changed, items.filter(({ order_id }) => newIds.has(order_id))])
      if (rows.length > 0) await load([Papa.unparse(rows)], { exported_at: as_of });
    since = now;
    for (const { order_id, priority, hours_since_payment } of await allPages((page) =>
      agent('listOverdue', { as_of, ...page }),
    )) {
      const isRecent = hours_since_payment <= RECENT_DAYS * 24;
      seen.push({ year: morning.year, priority, isLate: endsLate.get(order_id), isRecent });
    }
  }
  console.log('| orders | priority | share | end late | times the average | of all that end late |');
  console.log('|---|---|---|---|---|---|');
  const recent = seen.filter(({ isRecent }) => isRecent);
  for (const year of [2017, 2018])
    report(
      String(year),
      recent.filter((each) => each.year === year),
    );
  report('both years', recent);
  report('both, of any age', seen);
} finally {
  await lifetime.stop();
}
