import { type Insertable, type Selectable, sql, type UpdateObject } from 'kysely';
import type { Reason } from '../../domain/common/reasons.js';
import type { ProposalKey, ProposalKind } from '../../domain/proposals/gate.js';
import { EXPIRABLE, OPEN, type Status } from '../../domain/proposals/status.js';
import { SYSTEM } from '../audit.js';
import { anyOf, countAll, type Db } from '../db.js';
import type { Tables } from '../tables.js';

export type StoredProposal = Selectable<Tables['proposals']> & { has_notices: boolean };

const COLUMNS = [
  'workflow_id',
  'shop_id',
  'request_id',
  'request_hash',
  'auto_resume',
  'status',
  'kind',
  'item_ids',
  'digest',
  'decision',
  'approver_id',
  'rounds',
  'criteria',
  'reason',
  'sweep_id',
  'created_at',
  'expires_at',
  'give_up_at',
  'pruned_at',
] as const;

/** Whether a notice has been connected in the console. It comes with the row, to spare each step a query. */
const HAS_NOTICES = sql<boolean>`(
  select connections @> '[{"use": "notice"}]' from shops where shops.id = proposals.shop_id
)`.as('has_notices');

const HEAD = [...COLUMNS, HAS_NOTICES] as const;

/** The row without its report: cheap enough to poll. */
export type Proposal = Pick<StoredProposal, (typeof COLUMNS)[number] | 'has_notices'>;

function byKey(db: Db, key: ProposalKey) {
  return db
    .selectFrom('proposals')
    .where('shop_id', '=', key.shop_id)
    .where('workflow_id', '=', key.workflow_id);
}

export function findProposal(db: Db, key: ProposalKey): Promise<Proposal | undefined> {
  return byKey(db, key).select(HEAD).executeTakeFirst();
}

/** Holds the status and the round as they are, to the end of the transaction. */
export function lockRound(tx: Db, key: ProposalKey): Promise<Proposal | undefined> {
  return byKey(tx, key).select(HEAD).forNoKeyUpdate().executeTakeFirst();
}

/** A report that was frozen before there were signs has none. */
const UNRANKED = { fulfiller: null, signs: [], signs_lack: [], priority: 'normal', priority_signs: [] };

export async function findInvestigation(db: Db, key: ProposalKey): Promise<StoredProposal | undefined> {
  const row = await byKey(db, key)
    .where('kind', '=', 'investigation')
    .selectAll()
    .select(HAS_NOTICES)
    .executeTakeFirst();
  return row && { ...row, report: row.report?.map((item) => ({ ...UNRANKED, ...item })) ?? null };
}

/** Gives undefined if the request id was claimed before. */
export function claimProposal(
  db: Db,
  row: Insertable<Tables['proposals']>,
  actor: string,
): Promise<Proposal | undefined> {
  return db
    .with('claimed', (query) =>
      query
        .insertInto('proposals')
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .returning(HEAD),
    )
    .with(
      'logged',
      () => sql`(
      insert into audit_log (shop_id, workflow_id, actor, action)
      select shop_id, workflow_id, ${actor}, status from claimed
    )`,
    )
    .selectFrom('claimed')
    .selectAll()
    .executeTakeFirst();
}

export interface Moved {
  moved: boolean;
  status: Status;
  /** Missing if the database was restored to a time before it. */
  proposal?: Proposal;
}

export interface Move {
  from: readonly Status[];
  to: Status;
  set?: UpdateObject<Tables, 'proposals'>;
  actor?: string;
  /** For the timeline. */
  reason?: Reason;
}

/**
 * The one compare-and-set through which every status changes, with its audit entry.
 * Gives whether this call made the move, and the row as it now stands.
 */
export async function move(
  db: Db,
  key: ProposalKey,
  { from, to, set, actor = SYSTEM, reason }: Move,
): Promise<Moved> {
  const moved = await db
    .with('moved', (query) =>
      query
        .updateTable('proposals')
        .set({ expires_at: null, give_up_at: null, ...set, status: to })
        .where('shop_id', '=', key.shop_id)
        .where('workflow_id', '=', key.workflow_id)
        .where('status', '=', anyOf(from))
        .returning(HEAD),
    )
    .with(
      'logged',
      () => sql`(
      insert into audit_log (shop_id, workflow_id, actor, action, reason)
      select shop_id, workflow_id, ${actor}, status, ${reason ?? null}::jsonb from moved
    )`,
    )
    .selectFrom('moved')
    .selectAll()
    .executeTakeFirst();
  const proposal = moved ?? (await findProposal(db, key));
  return { moved: moved !== undefined, status: proposal?.status ?? 'failed', proposal };
}

export function markFailed(
  db: Db,
  key: ProposalKey,
  reason: Reason,
  from = OPEN,
  also: Move['set'] = {},
): Promise<Moved> {
  const set = { ...also, reason: JSON.stringify(reason) };
  return move(db, key, { from, to: 'failed', set, reason });
}

/** Only the deadline in the row counts, since a workflow may know of an earlier one. */
export function expireIfDue(db: Db, key: ProposalKey, now: Date): Promise<Moved> {
  return db.transaction().execute(async (tx) => {
    const isDue = Number((await lockRound(tx, key))?.expires_at ?? Infinity) <= now.getTime();
    return move(tx, key, { from: isDue ? EXPIRABLE : [], to: 'expired' });
  });
}

/** Says what sending waits for, or with null that it waits no longer. */
export async function noteDelay(db: Db, { workflow_id }: ProposalKey, delay: Reason | null): Promise<void> {
  const row = db.updateTable('proposals').where((where) => where.and({ workflow_id, status: 'ticketing' }));
  await row.set({ reason: delay && JSON.stringify(delay) }).execute();
}

/** Blocked proposals whose items have all been confirmed since. */
export function noLongerBlocked(db: Db): Promise<{ workflow_id: string }[]> {
  return db
    .selectFrom('proposals')
    .select('workflow_id')
    .where('status', '=', 'blocked')
    .where('reason', 'is', null)
    .execute();
}

export async function pageOfProposals(
  db: Db,
  shopId: string,
  kind: ProposalKind,
  { status, order_id, limit, offset }: { status?: Status; order_id?: string; limit: number; offset: number },
): Promise<{ total: number; rows: Proposal[] }> {
  let chosen = db.selectFrom('proposals').where((row) => row.and({ shop_id: shopId, kind }));
  if (status) chosen = chosen.where('status', '=', status);
  if (order_id) chosen = chosen.where(sql<boolean>`${order_id} = any(item_ids)`);
  const [{ total }, rows] = await Promise.all([
    chosen.select(countAll.as('total')).executeTakeFirstOrThrow(),
    chosen
      .select(HEAD)
      .orderBy('created_at', 'desc')
      .orderBy('workflow_id')
      .limit(limit)
      .offset(offset)
      .execute(),
  ]);
  return { total, rows };
}

/** The next open proposals of every shop, for the reconciler's round. */
export function openProposals(db: Db, afterId: string, limit: number): Promise<Proposal[]> {
  return db
    .selectFrom('proposals')
    .select(HEAD)
    .where('status', '=', anyOf(OPEN))
    .where('workflow_id', '>', afterId)
    .orderBy('workflow_id')
    .limit(limit)
    .execute();
}

export function proposalsOfSweep(db: Db, key: { shop_id: string; sweep_id: string }): Promise<Proposal[]> {
  return db
    .selectFrom('proposals')
    .select(HEAD)
    .where('shop_id', '=', key.shop_id)
    .where('sweep_id', '=', key.sweep_id)
    .orderBy('request_id')
    .execute();
}

export function countOpen(
  db: Db,
): Promise<{ shop_id: string; kind: ProposalKind; status: Status; count: number }[]> {
  return db
    .selectFrom('proposals')
    .select(['shop_id', 'kind', 'status', countAll.as('count')])
    .where('status', '=', anyOf(OPEN))
    .groupBy(['shop_id', 'kind', 'status'])
    .orderBy('shop_id')
    .orderBy('status')
    .execute();
}

export function owedCancels(db: Db, limit: number): Promise<ProposalKey[]> {
  return db
    .selectFrom('proposals')
    .select(['shop_id', 'workflow_id'])
    .where(sql<boolean>`cancel_owed`)
    .limit(limit)
    .execute();
}

export async function markCancelDelivered(db: Db, { shop_id, workflow_id }: ProposalKey): Promise<void> {
  await db
    .updateTable('proposals')
    .set({ cancel_owed: false })
    .where((where) => where.and({ shop_id, workflow_id }))
    .execute();
}
