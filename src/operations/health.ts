import { ShipwatchError } from '../domain/common/errors.js';
import { freshnessOf } from '../domain/orders/criteria.js';
import type { Status } from '../domain/proposals/status.js';
import type { Caller } from '../domain/shops/access.js';
import { ping } from '../store/db.js';
import { seenWithin } from '../store/installation.js';
import { countInDoubt } from '../store/proposals/outbox.js';
import { countOpen } from '../store/proposals/proposals.js';
import { allShops } from '../store/shops/shops.js';
import type { Context } from './context.js';
import { askTemporal } from './temporal.js';

/** Workers sign in every two seconds. Temporal's own list of pollers keeps a dead one for minutes. */
const WORKER_SILENCE_S = 8;

export type Readiness = Record<'database' | 'temporal' | 'worker', boolean>;

export async function readiness(context: Context): Promise<Readiness> {
  const { db, temporal: client } = context;
  const answers = (probe: Promise<unknown>): Promise<boolean> =>
    probe.then(
      (answer) => answer !== false,
      () => false,
    );
  const { namespace } = client.options;
  const [database, temporal, worker] = await Promise.all([
    answers(ping(db)),
    answers(askTemporal(context, () => client.workflowService.describeNamespace({ namespace }))),
    answers(seenWithin(db, 'worker_seen_at', WORKER_SILENCE_S)),
  ]);
  return { database, temporal, worker };
}

export interface VitalSigns {
  open: { shop_id: string; status: Status; count: number }[];
  inDoubt: { shop_id: string; count: number }[];
  data: { shop_id: string; isStale: boolean }[];
}

export async function vitalSigns({ db }: Context, caller: Caller): Promise<VitalSigns> {
  if (caller.shop_id !== null)
    throw new ShipwatchError('FORBIDDEN', 'Metrics need an admin token that spans shops.');
  const [open, inDoubt, shops] = await Promise.all([
    countOpen(db),
    countInDoubt(db, 'investigation'),
    allShops(db),
  ]);
  return {
    open: open.filter(({ kind }) => kind === 'investigation'),
    inDoubt,
    data: shops.map((shop) => ({ shop_id: shop.id, isStale: freshnessOf(shop).stale })),
  };
}
