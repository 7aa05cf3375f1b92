// `npm run rewind -- FOLDER` asks whether priorities foretell late deliveries, on the public Olist data set. Each
// weekday morning it imports only what was known by then, and lists the overdue orders under the 24-hour rule.

import { DateTime } from 'luxon';
import Papa from 'papaparse';
import { allPages } from '../src/client/client.js';
import { changedOrders, endsLate, items, onOwnStack, zone } from './olist.js';

const [FIRST, LAST] = ['2017-03-01T09:00', '2018-08-24T09:00'].map((day) => DateTime.fromISO(day, { zone }));
const RECENT_DAYS = 30;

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

await onOwnStack(async ({ agent, load }) => {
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
      if (rows.length > 0) await load([Papa.unparse(rows)], { exported_at: as_of, trust_dates: true });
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
});
