import { CONSOLE } from '../../contract/console.js';
import { addDays, dayOf, HOUR_MS } from '../../domain/common/time.js';
import { freshnessOf } from '../../domain/orders/criteria.js';
import type { ProposalKey } from '../../domain/proposals/gate.js';
import { freshnessWarnings } from '../../domain/reports/report.js';
import { periodBefore } from '../../domain/results/figures.js';
import { resultLines } from '../../domain/results/lines.js';
import type { Shop } from '../../domain/shops/shop.js';
import { WORDS } from '../../domain/words/index.js';
import { WORKLIST_WORDS } from '../../domain/words/worklist.js';
import { connectionsOf } from '../../settings/connections.js';
import { timelineOf } from '../../store/audit.js';
import { allShops, getShop } from '../../store/shops/shops.js';
import { periodResults } from '../../store/worklist/results.js';
import type { Dependencies } from '../dependencies.js';
import { withHeartbeat } from '../heartbeat.js';
import { broadcast } from './broadcast.js';

/** So that the morning's export is likely to be in. */
const SEND_FROM_HOUR = 10;

/** The last whole week, from Monday to Sunday. It changes on Monday morning. */
function lastWeek({ time_zone }: Shop, now: number): { from: string; to: string } {
  const day = dayOf(new Date(now - SEND_FROM_HOUR * HOUR_MS), time_zone);
  const to = addDays(day, -(new Date(day).getUTCDay() || 7));
  return { from: addDays(to, -6), to };
}

const noticeKey = (shop: Shop, now: number): ProposalKey => ({
  shop_id: shop.id,
  workflow_id: `results-${shop.id}-${lastWeek(shop, now).from}`,
});

/** The shops that want last week's results, and have not been sent them. */
export async function weeklyNoticesDue({ db, settings }: Dependencies, now: number): Promise<ProposalKey[]> {
  const due: ProposalKey[] = [];
  for (const shop of await allShops(db)) {
    const isWanted = shop.weekly_notice && connectionsOf(settings, shop).notices.length > 0;
    if (isWanted && (await timelineOf(db, noticeKey(shop, now))).length === 0) due.push(noticeKey(shop, now));
  }
  return due;
}

export async function notifyResults(
  dependencies: Dependencies,
  key: ProposalKey,
  now: number,
): Promise<void> {
  const { db, links } = dependencies;
  const shop = await getShop(db, key.shop_id);
  const week = lastWeek(shop, now);
  const [period, before] = await withHeartbeat(() =>
    Promise.all([periodResults(db, shop, week), periodResults(db, shop, periodBefore(week))]),
  );
  await broadcast(
    dependencies,
    key,
    { event: 'results' },
    {
      title: WORKLIST_WORDS[shop.language].weekly(shop.id, week.from, week.to),
      lines: [
        ...resultLines(period.results, before.results, shop.language),
        ...freshnessWarnings(freshnessOf(shop), WORDS[shop.language]),
      ],
      link: (await links()).publicUrl + CONSOLE.results(shop.id, week),
    },
  );
}
