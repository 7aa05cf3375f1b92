import assert from 'node:assert/strict';
import { appendFileSync, createReadStream } from 'node:fs';
import { join } from 'node:path';
import { query } from '../test/support/postgres.js';
import { medians, peakMegabytes, timed } from './measure.js';
import { type Bench, startStack } from './stack.js';

const SPAN_MS = 3 * 365 * 86_400_000;

/** Three years of orders. One in a hundred is still open, so ten times the orders have ten times the backlog. */
export function writeOrders(path: string, count: number, forCopy = false) {
  const prefix = forCopy ? 'bench,2026-01-01T00:00:00Z,' : '';
  if (!forCopy) appendFileSync(path, 'order_id,status,paid_at,amount,currency\n');
  for (let first = 0; first < count; first += 10_000) {
    const rows = Array.from({ length: 10_000 }, (_, offset) => {
      const index = first + offset;
      const paidAt = new Date(Date.UTC(2022, 0, 1) + Math.floor((index / count) * SPAN_MS))
        .toISOString()
        .slice(0, 19)
        .replace('T', ' ');
      return `${prefix}${10_000_000 + index},${index % 100 ? 'shipped' : 'paid'},${paidAt},${(index % 9000) / 100 + 10},EUR\n`.replace(
        /(\.\d\d)\d+,/,
        '$1,',
      );
    });
    appendFileSync(path, rows.join(''));
  }
  return path;
}

export async function largeShop(bench: Bench) {
  const [large, small] = [await startStack(bench, { split: true }), await startStack(bench, { split: true })];
  const { cwd, DATABASE_URL } = large.environment;
  const files = {
    million: writeOrders(join(cwd, 'large.csv'), 1e6),
    tenth: writeOrders(join(cwd, 'small.csv'), 1e5),
    copy: writeOrders(join(cwd, 'copy.csv'), 1e6, true),
  };

  const intoEmpty =
    ({ environment }, work) =>
    async () => {
      await query(environment.DATABASE_URL, 'truncate orders cascade; checkpoint');
      return timed(work);
    };
  const load = (stack, path, count) =>
    intoEmpty(stack, async () =>
      assert.equal(
        (await stack.admin('importFile', { shop: 'bench' }, { file: { stream: createReadStream(path) } }))
          .created,
        count,
      ),
    );
  const copy = intoEmpty(large, () =>
    query(
      DATABASE_URL,
      `copy orders (shop_id, seen_at, order_id, status, paid_at, amount, currency) from '${files.copy}' (format csv)`,
    ),
  );
  const [copyMs, millionMs, tenthMs] = await medians(
    3,
    [copy, load(large, files.million, 1e6), load(small, files.tenth, 1e5)],
    0,
  );

  // What autovacuum does within a minute of a large import.
  for (const { environment } of [large, small]) await query(environment.DATABASE_URL, 'vacuum orders');
  const page =
    ({ agent }, total) =>
    () =>
      timed(async () => assert.equal((await agent('listOverdue', { limit: 100 })).total, total));
  const [largePage, smallPage] = await medians(201, [page(large, 10_000), page(small, 1000)], 100);
  return [
    {
      work: 'importing 1,000,000 orders',
      beside: 'a bare COPY',
      ours: millionMs,
      theirs: copyMs,
      unit: 'ms',
      target: 1.5,
    },
    { work: 'the same', beside: '100,000 orders', ours: millionMs, theirs: tenthMs, unit: 'ms', target: 12 },
    {
      work: "the API's peak memory in that",
      beside: 'the limit',
      ours: peakMegabytes(large.pids.api),
      theirs: 400,
      unit: 'MB',
      target: 1,
    },
    {
      work: 'a page of overdue orders among 1,000,000',
      beside: 'among 100,000',
      ours: largePage,
      theirs: smallPage,
      unit: 'ms',
      target: 1.5,
    },
  ];
}
