import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { query } from '../test/support/postgres.js';
import { daysAgo } from '../test/support/times.js';
import type { Figure } from './measure.js';
import { medians, timed } from './measure.js';
import type { Bench } from './stack.js';
import { startStack } from './stack.js';

/** One in ten of the overdue orders is past its ship-by. */
async function shopWith(bench: Bench, overdue: number, fulfillers: number) {
  const stack = await startStack(bench);
  const history = Array.from(
    { length: 20_000 },
    (_, n) =>
      `S${n},shipped,${daysAgo(60 - n / 400)},${daysAgo(59 - n / 400)},,seller ${n % fulfillers},sku,1`,
  );
  const open = Array.from(
    { length: overdue },
    (_, n) =>
      `N${n},paid,${daysAgo(2 + (20 * n) / overdue)},,${n % 10 ? '' : daysAgo(1)},seller ${n % fulfillers},sku,1`,
  );
  await stack.load(
    ['order_id,status,paid_at,shipped_at,ship_by,fulfiller,sku,quantity', ...history, ...open],
    { exported_at: new Date().toISOString() },
  );
  await query(stack.environment.DATABASE_URL, 'vacuum analyze');
  return stack;
}

/** First pages, and a chase, with ten times the backlog. Both shops have the same 20,000 shipped orders. */
export async function backlog(bench: Bench) {
  const shops = [await shopWith(bench, 20_000, 1500), await shopWith(bench, 2000, 150)];
  const figures: Figure[] = [];
  for (const [work, name, input] of [
    ['the worklist', 'getWorklist', {}],
    ['the list by priority', 'listOverdue', { sort: 'priority' }],
    ['the scorecard', 'getScorecard', {}],
    ['the backlog by day', 'getBacklog', { days: 20 }],
  ] as const) {
    const [ours, theirs] = await medians(
      15,
      shops.map(
        ({ agent }) =>
          () =>
            timed(async () => assert.equal((await agent(name, input)).items.length, 20)),
      ),
    );
    figures.push({
      work: `${work}: 20,000 overdue at 1,500 fulfillers`,
      beside: '2,000 at 150',
      ours,
      theirs,
      unit: 'ms',
      target: 3,
    });
  }
  return figures;
}

export async function chase(bench: Bench) {
  const prepare = async (fulfillers: number) => {
    const { agent } = await shopWith(bench, 3 * fulfillers, fulfillers);
    return () =>
      timed(async () =>
        assert.equal((await agent('startChase', { request_id: randomUUID() })).messages.length, fulfillers),
      );
  };
  const [ours, theirs] = await medians(7, [await prepare(1000), await prepare(100)], 2);
  return [
    {
      work: 'preparing a chase for 1,000 fulfillers',
      beside: 'for 100',
      ours,
      theirs,
      unit: 'ms',
      target: 12,
    },
  ];
}
