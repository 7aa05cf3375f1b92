import { CONSOLE } from '../../contract/console.js';
import { nextOffset } from '../../contract/endpoint.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { describeFailure, ReasonError, sayReason } from '../../domain/common/reasons.js';
import { formatTime } from '../../domain/common/time.js';
import { nextStepOfSweep, type Sweep } from '../../domain/investigations/sweep.js';
import { freshnessOf } from '../../domain/orders/criteria.js';
import { workflowIdOf } from '../../domain/proposals/ids.js';
import type { Shop } from '../../domain/shops/shop.js';
import { connectionsOf } from '../../settings/connections.js';
import { timelineOf } from '../../store/audit.js';
import { proposalsOfSweep } from '../../store/proposals/proposals.js';
import {
  claimSweep,
  findSweep,
  pageOfSweeps,
  type StoredSweep,
  type SweepKey,
} from '../../store/proposals/sweeps.js';
import type { sync } from '../../workflows/sweep.js';
import { shopOf } from '../access.js';
import type { Context, Operation } from '../context.js';
import { summaryOf } from '../investigations/read.js';
import { resultWithinTime, startOnce } from '../temporal.js';
import { readUntil } from '../waiting.js';

export function startSweepWorkflow(
  context: Context,
  { shop_id, sweep_id }: SweepKey,
  options = { repeatable: false },
): Promise<void> {
  const staticSummary = `Sweep shop ${shop_id}`;
  return startOnce(
    context,
    'sweep',
    { shopId: shop_id, workflowId: sweep_id, args: [{ shop_id }], staticSummary },
    options,
  );
}

async function viewOf(
  { db, publicUrl }: Context,
  shop: Shop,
  stored: StoredSweep | undefined,
  language = shop.language,
): Promise<Sweep> {
  if (!stored) throw new ShipwatchError('NOT_FOUND', 'This shop has no such sweep.');
  const { sweep_id, status, priority, fulfiller, counts, reason } = stored;
  const [proposals, timeline] = await Promise.all([
    proposalsOfSweep(db, stored),
    timelineOf(db, { shop_id: shop.id, workflow_id: sweep_id }),
  ]);
  const failedNotices = timeline.flatMap((entry) =>
    entry.action === 'notice_failed' && entry.reason ? sayReason(entry.reason, 'en') : [],
  );
  const sweep = {
    sweep_id,
    status,
    created_at: formatTime(stored.created_at, shop.time_zone),
    priority,
    fulfiller,
    counts,
    investigations: proposals
      .filter(({ kind }) => kind === 'investigation')
      .map((batch) => summaryOf(batch, shop.time_zone, language)),
    chase_id: proposals.find(({ kind }) => kind === 'chase')?.workflow_id ?? null,
    error: reason && describeFailure(reason, language),
    console_url: publicUrl + CONSOLE.sweep(shop.id, sweep_id),
  };
  return { ...sweep, next_step: nextStepOfSweep(sweep, failedNotices) };
}

export const startSweep: Operation<'startSweep'> = async (call, input) => {
  const shop = await shopOf(call, input.shop);
  const key = { shop_id: shop.id, sweep_id: workflowIdOf('sweep', shop.id, input.request_id) };
  if (await claimSweep(call.db, key, input.request_id, input)) call.markAs('created');
  const stored = await findSweep(call.db, key);
  const { priority = null, fulfiller = null, chase = false } = input;
  if (stored?.priority !== priority || stored.fulfiller !== fulfiller || stored.chase !== chase)
    throw new ShipwatchError(
      'REQUEST_CONFLICT',
      'This request_id was used with another priority, fulfiller or chase. Repeat those, or take a new request_id.',
    );
  if (stored.status === 'running') await startSweepWorkflow(call, key);

  const isResting = await readUntil(call, {
    id: key.sweep_id,
    read: async () =>
      (await findSweep(call.db, key))?.status !== 'running' &&
      (await proposalsOfSweep(call.db, key)).every(({ status }) => status !== 'investigating'),
    isDone: Boolean,
  });
  if (!isResting) call.markAs('accepted');
  return viewOf(call, shop, await findSweep(call.db, key));
};

export const getSweep: Operation<'getSweep'> = async (call, { shop: named, sweep_id, lang }) => {
  const shop = await shopOf(call, named);
  return viewOf(call, shop, await findSweep(call.db, { shop_id: shop.id, sweep_id }), lang);
};

export const listSweeps: Operation<'listSweeps'> = async (call, { shop: named, limit, offset = 0, lang }) => {
  const shop = await shopOf(call, named);
  const { total, rows } = await pageOfSweeps(call.db, shop.id, limit, offset);
  const items = await Promise.all(rows.map((row) => viewOf(call, shop, row, lang)));
  return { total, items, next_offset: nextOffset(offset, items.length, total) };
};

export const syncShop: Operation<'syncShop'> = async (call, { shop }) => {
  const found = await shopOf(call, shop);
  const { id } = found;
  if (!connectionsOf(call.settings, found).source)
    throw new ReasonError(
      'NOT_FOUND',
      { code: 'no_source' },
      `Or run \`shipwatch source add --shop ${id}\`.`,
    );
  const workflowId = `sync-${id}`;
  const staticSummary = `Sync shop ${id}`;
  await startOnce(
    call,
    'sync',
    { shopId: id, workflowId, args: [{ shop_id: id }], staticSummary },
    { repeatable: true },
  );
  const status = (await resultWithinTime<typeof sync>(call, workflowId)) ?? 'running';
  if (status === 'running') call.markAs('accepted');
  return { status, freshness: freshnessOf(await shopOf(call, shop)) };
};
