import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { appendFileSync, createReadStream } from 'node:fs';
import { join } from 'node:path';
import { query } from '../test/support/postgres.js';
import { medians, timed } from './measure.js';
import { type Bench, dayNumber, startStack } from './stack.js';

const HOUR_MS = 3_600_000;
const DAYS = 1000;
const FULFILLERS = 200;
const LATE_DAY = dayNumber(DAYS - 10);

/** Orders with their whole history. A hundred that were paid on one late day are still open. */
function writeHistory(path: string, count: number) {
  const time = (ms: number) => new Date(ms).toISOString().slice(0, 19);
  appendFileSync(path, 'order_id,status,paid_at,shipped_at,deliver_by,delivered_at,fulfiller\n');
  for (let first = 0; first < count; first += 10_000) {
    const rows = Array.from({ length: 10_000 }, (_, offset) => {
      const index = first + offset;
      const [id, fulfiller] = [10_000_000 + index, `seller ${index % FULFILLERS}`];
      if (index >= count - 100) return `${id},paid,${LATE_DAY}T09:00:00,,${dayNumber(DAYS)},,${fulfiller}\n`;
      const paid = Date.parse(dayNumber(0)) + Math.floor((index / count) * DAYS * 24) * HOUR_MS;
      const shipped = paid + ((index * 7) % 90) * HOUR_MS;
      const times = [paid, shipped, paid + 200 * HOUR_MS, shipped + (48 + (index % 97)) * HOUR_MS];
      return `${id},shipped,${times.map(time)},${fulfiller}\n`;
    });
    appendFileSync(path, rows.join(''));
  }
  return path;
}

export async function history(bench: Bench) {
  async function shopOf(count: number) {
    const stack = await startStack(bench);
    const path = writeHistory(join(stack.environment.cwd, 'history.csv'), count);
    const importMs = await timed(() =>
      stack.admin('importFile', { shop: 'bench' }, { file: { stream: createReadStream(path) } }),
    );
    await query(stack.environment.DATABASE_URL, 'vacuum orders');
    return { ...stack, importMs };
  }
  const [large, small] = [await shopOf(1e6), await shopOf(1e5)];

  const report =
    ({ agent }) =>
    () =>
      timed(async () => {
        const request = {
          request_id: randomUUID(),
          paid_on: LATE_DAY,
          as_of: `${dayNumber(DAYS)}T00:00:00Z`,
        };
        const { items } = (await agent('startInvestigation', request)).report;
        assert.equal(
          items.filter(({ signs }) => signs.some(({ code }) => code === 'passed_over')).length,
          100,
        );
      });
  const [largeMs, smallMs] = await medians(31, [report(large), report(small)]);
  const backtest = () => timed(async () => assert.equal((await large.agent('backtest', {})).orders, 1e6));
  const [backtestMs] = await medians(3, [backtest], 0);
  return [
    {
      work: 'a report of 100 orders with signs, among 1,000,000',
      beside: 'among 100,000',
      ours: largeMs,
      theirs: smallMs,
      unit: 'ms',
      target: 1.5,
    },
    {
      work: 'a backtest of 1,000,000 orders',
      beside: 'their import',
      ours: backtestMs,
      theirs: large.importMs,
      unit: 'ms',
      target: 2,
    },
  ];
}
