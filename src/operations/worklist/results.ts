import { nextOffset } from '../../contract/endpoint.js';
import { OWN_WAREHOUSE } from '../../domain/chases/answer.js';
import { ReasonError } from '../../domain/common/reasons.js';
import type { Span } from '../../domain/common/time.js';
import { addDays, DAY_MS, formatTime, spanOfDays } from '../../domain/common/time.js';
import { shareOf } from '../../domain/history/backtest.js';
import { periodOf } from '../../domain/orders/criteria.js';
import type { Figure, FigureRow, PeriodResults } from '../../domain/results/figures.js';
import { periodBefore, ResultFigure } from '../../domain/results/figures.js';
import type { Shop } from '../../domain/shops/shop.js';
import { Cause } from '../../domain/tickets/ticket.js';
import { WORKLIST_WORDS } from '../../domain/words/worklist.js';
import type { Db } from '../../store/db.js';
import { shipmentsDueIn } from '../../store/orders/history.js';
import { dueFigures, judgedPromises, periodResults, resultFigures } from '../../store/worklist/results.js';
import { shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { askedDays, dataWarnings } from '../orders/basis.js';
import type { Cell } from '../spreadsheet.js';
import { spreadsheetOf } from '../spreadsheet.js';
import { wordsFor } from '../words.js';

const WINDOWS_DAYS = [10, 30];
const LONGEST_PERIOD_DAYS = 366;

export const getLateShipmentRate: Operation<'getLateShipmentRate'> = async (call, input) => {
  const shop = await shopOf(call, input.shop);
  const words = wordsFor(call, input.lang ?? shop.language);
  const asOf = periodOf(input, new Date()).as_of;
  const daysOn = (days: number): Date => new Date(asOf.getTime() + days * DAY_MS);
  const [lists, { freshness, warnings }] = await Promise.all([
    dueFigures(call.db, shop, { from: daysOn(-Math.max(...WINDOWS_DAYS)), to: daysOn(1) }, asOf),
    dataWarnings(call.db, shop, words),
  ]);
  const say = WORKLIST_WORDS[words.language];
  if (lists.untimed.length > 0) warnings.push(say.untimed(lists.untimed.length));

  const since = (rows: FigureRow[], days: number): number =>
    rows.filter(({ at }) => at >= daysOn(-days).getTime()).length;
  const missed = lists.unshipped.length;
  const windows = WINDOWS_DAYS.map((days) => {
    const [due, late] = [since(lists.due, days), since(lists.late, days)];
    const dueTomorrow = since(lists.due, days - 1) + lists.shipped_early.length + missed;
    return {
      days,
      due,
      late,
      rate: shareOf(late, due),
      rate_if_missed: shareOf(since(lists.late, days - 1) + missed, dueTomorrow),
    };
  });
  const as_of = formatTime(asOf, shop.time_zone);
  return {
    as_of,
    windows,
    limit: shop.late_rate_limit / 100,
    due_next_day: missed,
    note: say.rateNote,
    freshness,
    warnings,
  };
};

export const getResults: Operation<'getResults'> = async (call, input) => {
  const { db } = call;
  const shop = await shopOf(call, input.shop);
  const words = wordsFor(call, input.lang ?? shop.language);
  const days = askedDays(shop, input);
  const length = (Date.parse(days.to) - Date.parse(days.from)) / DAY_MS + 1;
  if (length > LONGEST_PERIOD_DAYS)
    throw new ReasonError('VALIDATION_FAILED', { code: 'period_too_long', days: LONGEST_PERIOD_DAYS }, '', {
      fields: ['from'],
    });

  const [{ results: period, lists }, { results: before }, { freshness, warnings }] = await Promise.all([
    periodResults(db, shop, days),
    periodResults(db, shop, periodBefore(days)),
    dataWarnings(db, shop, words),
  ]);
  const say = WORKLIST_WORDS[words.language];
  if (lists.untimed.length > 0) warnings.push(say.untimed(lists.untimed.length));
  const late_by_day = Array.from({ length }, (_, place) => {
    const day = addDays(days.from, place);
    const { from, to } = spanOfDays(day, day, shop.time_zone);
    return lists.late_or_cancelled.filter(({ at }) => at >= from.getTime() && at < to.getTime()).length;
  });
  return { period, before, late_by_day, note: say.resultsNote, freshness, warnings };
};

export const downloadResults: Operation<'downloadResults'> = async (call, { format, ...asked }) => {
  const { period, before, note, warnings } = await getResults(call, asked);
  const row = (name: string, read: (results: PeriodResults) => Cell): Cell[] => [
    name,
    read(period),
    read(before),
  ];
  return spreadsheetOf(`results-${period.from}-${period.to}`, { format }, [
    row('figure', ({ from, to }) => `${from} to ${to}`),
    ...ResultFigure.options.map((figure) => row(figure, ({ counts }) => counts[figure])),
    row('median_hours_to_ship', ({ median_hours_to_ship }) => median_hours_to_ship),
    ...Cause.options.map((cause) => row(`closed: ${cause}`, ({ causes }) => causes[cause] ?? 0)),
    ...[note, ...warnings].map((line) => [line]),
  ]);
};

async function shipmentRows(db: Db, shop: Shop, span: Span): Promise<FigureRow[]> {
  const rows: FigureRow[] = [];
  for await (const page of shipmentsDueIn(db, shop, span))
    for (const { order_id, fulfiller, shipped_at } of page)
      rows.push({ order_id, fulfiller, at: shipped_at ?? 0 });
  return rows;
}

async function rowsBehind(db: Db, shop: Shop, figure: Figure, span: Span, asOf: Date): Promise<FigureRow[]> {
  if (figure === 'shipments') return shipmentRows(db, shop, span);
  if (figure === 'due' || figure === 'late' || figure === 'unshipped')
    return (await dueFigures(db, shop, span, asOf))[figure];
  if (figure !== 'promises' && figure !== 'promises_kept')
    return (await resultFigures(db, shop, span))[figure];
  return (await judgedPromises(db, shop, span)).filter(({ was_kept }) => was_kept || figure === 'promises');
}

export const listFigure: Operation<'listFigure'> = async (call, input) => {
  const { figure, fulfiller, cause, limit, offset = 0 } = input;
  const shop = await shopOf(call, input.shop);
  const asOf = periodOf({ as_of: input.as_of }, new Date()).as_of;
  const span = { from: new Date(input.from ?? 0), to: new Date(input.to ?? Date.now() + 366 * DAY_MS) };
  const rows = (await rowsBehind(call.db, shop, figure, span, asOf))
    .filter(
      (row) =>
        (!fulfiller || (row.fulfiller ?? OWN_WAREHOUSE) === fulfiller) && (!cause || row.cause === cause),
    )
    .sort((a, b) => b.at - a.at || a.order_id.localeCompare(b.order_id));
  const items = rows.slice(offset, offset + limit).map(({ order_id, fulfiller, at }) => ({
    order_id,
    fulfiller,
    at: formatTime(new Date(at), shop.time_zone),
  }));
  return { total: rows.length, items, next_offset: nextOffset(offset, items.length, rows.length) };
};
