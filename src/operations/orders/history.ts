import { nextOffset } from '../../contract/endpoint.js';
import { OWN_WAREHOUSE } from '../../domain/chases/answer.js';
import { Duration } from '../../domain/common/duration.js';
import { foldName } from '../../domain/common/names.js';
import { parseInput } from '../../domain/common/text.js';
import { DAY_MS, hoursBetween } from '../../domain/common/time.js';
import { backlogOf } from '../../domain/history/backlog.js';
import { type Known, replayRules } from '../../domain/history/backtest.js';
import { tenths } from '../../domain/history/pace.js';
import { ordersBehind, scorecard, sortScores } from '../../domain/history/scorecard.js';
import {
  allOverdue,
  type Criteria,
  criteriaOf,
  dataReachesTo,
  periodOf,
} from '../../domain/orders/criteria.js';
import { overdueOrderOf } from '../../domain/orders/order.js';
import { describeCriteria } from '../../domain/reports/report.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Words } from '../../domain/words/en.js';
import type { Db } from '../../store/db.js';
import {
  countUntimed,
  latestActivity,
  pastOrders,
  shipmentsDueIn,
  surveyHistory,
} from '../../store/orders/history.js';
import { countByFulfiller, countOverdue, selectDueSoon } from '../../store/orders/overdue.js';
import { judgedPromises } from '../../store/worklist/results.js';
import { shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { wordsFor } from '../words.js';
import { askedSpan, dataWarnings } from './basis.js';

const QUIET_END_MS = 7 * DAY_MS;

export const listDueSoon: Operation<'listDueSoon'> = async (call, input) => {
  const { limit, offset = 0 } = input;
  const now = new Date();
  const period = periodOf(input, now);
  const shop = await shopOf(call, input.shop);
  const [orders, counts] = await Promise.all([
    selectDueSoon(call.db, shop, period, parseInput(Duration, input.within)),
    countOverdue(call.db, shop, period),
  ]);
  const items = orders.slice(offset, offset + limit).map((order) => {
    const { order_id, paid_at, paid_at_is, due_at, amount, currency, fulfiller } = overdueOrderOf(
      shop,
      order,
      period.as_of,
    );
    return {
      order_id,
      paid_at,
      paid_at_is,
      due_at,
      amount,
      currency,
      fulfiller,
      hours_left: tenths(hoursBetween(period.as_of, order.due_at)),
    };
  });
  const criteria = describeCriteria(
    criteriaOf(shop, period, counts, now),
    wordsFor(call, input.lang ?? shop.language),
  );
  return {
    total: orders.length,
    overdue_total: counts.total,
    items,
    next_offset: nextOffset(offset, items.length, orders.length),
    criteria,
  };
};

/** What a reader of the shop's history should know of the data behind it. */
async function basisOf(
  db: Db,
  shop: Shop,
  words: Words,
  passesOver: 'untimed' | 'unseen' = 'untimed',
): Promise<{ known: Known; criteria: Criteria }> {
  const [known, criteria] = await Promise.all([surveyHistory(db, shop), dataWarnings(db, shop, words)]);
  if (known[passesOver] > 0) criteria.warnings.push(words.history.untimed(known[passesOver]));
  return { known, criteria };
}

export const backtest: Operation<'backtest'> = async (call, input) => {
  const shop = await shopOf(call, input.shop);
  const words = wordsFor(call, input.lang ?? shop.language);
  const { known, criteria } = await basisOf(call.db, shop, words);
  const result = await replayRules(shop, known, pastOrders(call.db, shop), dataReachesTo(shop, new Date()));
  const { freshness, warnings } = criteria;
  if (!result.recommended) warnings.push(words.history.tooFew(result.shipments));
  else if (result.late_deliveries === null) warnings.push(words.history.noDeliveries);
  return { ...result, freshness, warnings };
};

export const getBacklog: Operation<'getBacklog'> = async (call, { shop: named, days, lang }) => {
  const { db } = call;
  const shop = await shopOf(call, named);
  const [{ criteria }, latest] = await Promise.all([
    basisOf(db, shop, wordsFor(call, lang ?? shop.language), 'unseen'),
    latestActivity(db, shop),
  ]);
  const { freshness, warnings, rule } = criteria;
  if (!latest) return { items: [], rule, freshness, warnings };
  // An old export that was loaded today would otherwise end in a long flat line.
  const until = Math.min(dataReachesTo(shop, new Date()), latest.getTime() + QUIET_END_MS);
  return {
    items: await backlogOf(shop, pastOrders(db, shop, { withUntimed: true }), { days, until }),
    rule,
    freshness,
    warnings,
  };
};

export const getScorecard: Operation<'getScorecard'> = async (call, input) => {
  const { db } = call;
  const { fulfiller, search, sort, min_orders = 0, limit, offset = 0 } = input;
  const shop = await shopOf(call, input.shop);
  const words = wordsFor(call, input.lang ?? shop.language);
  const due =
    input.from || input.to ? askedSpan(shop, { from: input.from ?? '1970-01-01', to: input.to }) : undefined;
  const overdue = allOverdue(new Date());
  const [{ freshness, warnings, rule }, untimed, openLate, promises] = await Promise.all([
    dataWarnings(db, shop, words),
    countUntimed(db, shop),
    countByFulfiller(db, shop, overdue),
    judgedPromises(db, shop, due),
  ]);
  const all = await scorecard(shop, {
    shipped: shipmentsDueIn(db, shop, due),
    openLate,
    openLateInPeriod: due ? await countByFulfiller(db, shop, { ...overdue, due }) : openLate,
    promises,
  });
  if (untimed > 0) warnings.push(words.history.untimed(untimed));
  if (all.every((score) => score.fulfiller === null)) warnings.push(words.signs.wouldTell(['fulfiller']));
  if (!due && all.every((score) => score.shipments === 0))
    warnings.push(words.signs.wouldTell(['shipped_at']));

  const chosen = all.filter((score) => {
    const name = score.fulfiller ?? OWN_WAREHOUSE;
    const isNamed =
      (!fulfiller || name === fulfiller) && (!search || foldName(name).includes(foldName(search)));
    return isNamed && ordersBehind(score, sort) >= min_orders;
  });
  const items = sortScores(chosen, sort, input.reverse).slice(offset, offset + limit);
  return {
    total: chosen.length,
    items,
    next_offset: nextOffset(offset, items.length, chosen.length),
    rule,
    freshness,
    warnings,
  };
};
