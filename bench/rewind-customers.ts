// `npm run rewind:customers -- FOLDER` asks how well "customers to tell" foretells late deliveries, on the public Olist
// data set. At 09:00 each day it imports only what was known by then, and reads the list.
import { DateTime } from 'luxon';
import Papa from 'papaparse';
import { followCursor } from '../src/contract/endpoint.js';
import { changedOrders, endsLate, items, onOwnStack, orders, zone } from './olist.js';

const [FIRST, LAST] = ['2016-12-01T09:00', '2018-11-01T09:00'].map((day) => DateTime.fromISO(day, { zone }));
const RATE_AS_OF = '2017-11-30T09:00:00-02:00';

const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;

await onOwnStack(async ({ admin, agent, load }) => {
  await admin('setShop', { shop: 'bench', line_ship_by: true });
  await load([Papa.unparse(items)]);
  const firstListed = new Map<string, string>();
  let since = '';
  for (let morning = FIRST; morning <= LAST; morning = morning.plus({ days: 1 })) {
    const [now, as_of] = [morning.toFormat('yyyy-MM-dd HH:mm:ss'), morning.toISO()];
    const changed = changedOrders(since, now);
    // On some days, many of the real orders were handed over before their payment was approved.
    if (changed.length > 0) await load([Papa.unparse(changed)], { exported_at: as_of, trust_dates: true });
    since = now;
    const page = (cursor?: string) => agent('listCustomersToTell', { as_of, limit: 100, cursor });
    for (const { order_id } of await followCursor(await page(), page))
      if (!firstListed.has(order_id)) firstListed.set(order_id, morning.toISODate());
    if (+morning === Date.parse(RATE_AS_OF))
      console.log(`The rate as of ${as_of}:`, (await agent('getLateShipmentRate', { as_of })).windows);
  }

  console.log(
    '| promised in | late deliveries | listed by the day before | listed | of those, ended late |\n|---|---|---|---|---|',
  );
  for (const years of [['2017'], ['2018'], ['2017', '2018']]) {
    const own = orders.filter(({ order_estimated_delivery_date: promised }) =>
      years.includes(promised.slice(0, 4)),
    );
    const late = own.filter(({ order_id }) => endsLate.get(order_id));
    const inTime = late.filter(
      ({ order_id, order_estimated_delivery_date: promised }) =>
        firstListed.get(order_id) < promised.slice(0, 10),
    );
    const listed = own.filter(({ order_id }) => firstListed.has(order_id));
    const right = listed.filter(({ order_id }) => endsLate.get(order_id));
    console.log(
      `| ${years.join(', ')} | ${late.length} | ${percent(inTime.length, late.length)} | ${listed.length} | ${percent(right.length, listed.length)} |`,
    );
  }
});
