import type { Insertable, RawBuilder } from 'kysely';
import { sql } from 'kysely';
import type { ChaseScope, LatePart } from '../../domain/chases/asking.js';
import { startOfToday } from '../../domain/chases/asking.js';
import type { NotAsked } from '../../domain/chases/chase.js';
import type { Reason } from '../../domain/common/reasons.js';
import type { CriteriaFacts } from '../../domain/orders/criteria.js';
import { allOverdue, criteriaOf } from '../../domain/orders/criteria.js';
import { dueAt } from '../../domain/orders/due.js';
import type { Order } from '../../domain/orders/order.js';
import { asPaid } from '../../domain/orders/standing.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Db } from '../db.js';
import { lateLinesAt } from '../orders/late-lines.js';
import { countOverdue, isOverdue, raisesAlarm } from '../orders/overdue.js';
import type { Proposal } from '../proposals/proposals.js';
import { claimProposal, move } from '../proposals/proposals.js';
import type { Tables } from '../tables.js';
import { inquiryState, isOutOfRounds, lateParts } from './inquiries.js';
export type StoredChase = Tables['chases'];

/** Gives undefined if the request id was claimed before. */
export async function claimChase(
  tx: Db,
  row: Omit<Insertable<Tables['proposals']>, 'auto_resume'>,
  scope: ChaseScope,
  actor: string,
): Promise<Proposal | undefined> {
  const claimed = await claimProposal(tx, { ...row, kind: 'chase', auto_resume: true }, actor);
  if (claimed)
    await tx
      .insertInto('chases')
      .values({ ...scope, workflow_id: row.workflow_id })
      .execute();
  return claimed;
}

export function findChase(db: Db, workflowId: string): Promise<StoredChase | undefined> {
  return db.selectFrom('chases').selectAll().where('workflow_id', '=', workflowId).executeTakeFirst();
}

export async function saveNotAsked(tx: Db, workflowId: string, left_out: NotAsked): Promise<void> {
  await tx.updateTable('chases').set({ left_out }).where('workflow_id', '=', workflowId).execute();
}

/** Held to the end of the transaction, so that two chases cannot both find that a line has not been asked about. */
export async function lockChases(tx: Db, shopId: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(${`chase ${shopId}`}))`.execute(tx);
}

/** By fulfiller, the orders in today's messages. A message that is known not to have left does not count. */
async function askedToday(
  db: Db,
  shop: Shop,
  fulfillers: string[] | null,
  except = '',
): Promise<Map<string, Set<string>>> {
  const { rows } = await sql<{ fulfiller: string; order_ids: string[] }>`
    select fulfiller, array_agg(order_id) as order_ids from messages join message_orders using (shop_id, message_id)
    where shop_id = ${shop.id} and greatest(released_at, sent_at) >= ${startOfToday(new Date(), shop.time_zone)}
      and released_at > now() - interval '30 days' and message_id <> ${except} and not is_dropped
      ${fulfillers ? sql`and fulfiller = any(${fulfillers})` : sql``}
      and not exists (
        select from outcomes
        where workflow_id = messages.workflow_id and item_id = message_id and outcome in ('failed', 'skipped_changed'))
    group by fulfiller
  `.execute(db);
  return new Map(rows.map(({ fulfiller, order_ids }) => [fulfiller, new Set(order_ids)]));
}

type PartRow = Order &
  Pick<LatePart, 'state' | 'is_out_of_rounds' | 'lines'> & { name: string; own_ship_by: Date | null };

/** The late lines within a scope, by order and fulfiller, the earliest deadline first. */
export async function selectLateParts(
  db: Db,
  shop: Shop,
  { fulfillers, order_ids, due_within_ms }: ChaseScope,
  { rounds, exceptMessage }: { rounds: number; exceptMessage?: string },
): Promise<LatePart[]> {
  const now = new Date();
  const lateAt = new Date(now.getTime() + due_within_ms);
  const { rows } = await sql<PartRow>`
    select *, ${isOutOfRounds(rounds)} as is_out_of_rounds from (
      select orders.*, part.name, ${inquiryState(now)} as state, rounds, own.lines, own.ship_by as own_ship_by
      from orders ${lateParts(shop, lateAt)}, lateral ${lateLinesAt(shop, lateAt, sql`part.name`)} as own
      where ${isOverdue(shop, allOverdue(lateAt))} and ${raisesAlarm(allOverdue(now))}
        ${order_ids ? sql`and orders.order_id = any(${order_ids})` : sql``}
        ${fulfillers ? sql`and part.name = any(${fulfillers})` : sql``}
    ) as parts order by order_id
  `.execute(db);
  const asked = await askedToday(db, shop, fulfillers, exceptMessage);
  const parts = rows.flatMap((row): LatePart[] => {
    const { order_id, name, state, is_out_of_rounds, lines } = row;
    const paid = asPaid(shop, { ...row, line_ship_by: row.own_ship_by ?? row.line_ship_by });
    if (!paid) return [];
    const today = {
      was_asked_today: asked.get(name)?.has(order_id) ?? false,
      had_message_today: asked.has(name),
    };
    return [
      { order_id, fulfiller: name, due_at: dueAt(shop, paid), lines, state, is_out_of_rounds, ...today },
    ];
  });
  return parts.sort((a, b) => +a.due_at - +b.due_at);
}

const awaitingMessages = (shopId: string): RawBuilder<unknown> => sql`
  proposals join chases using (workflow_id) join messages using (shop_id, workflow_id)
  where shop_id = ${shopId} and status = 'awaiting_approval'
    and not exists (select from outcomes where workflow_id = proposals.workflow_id and item_id = message_id)`;

/** By fulfiller, the orders in messages that await approval. */
export async function ordersProposed(db: Db, shopId: string): Promise<Map<string, Set<string>>> {
  const { rows } = await sql<{ fulfiller: string; order_ids: string[] }>`
    select fulfiller, array_agg(order_id) as order_ids
    from (select message_id, fulfiller from ${awaitingMessages(shopId)}) as waiting join message_orders using (message_id)
    group by fulfiller
  `.execute(db);
  return new Map(rows.map(({ fulfiller, order_ids }) => [fulfiller, new Set(order_ids)]));
}

/** Withdraws the automatic messages to these fulfillers that await approval. A chase with none left is cancelled. */
export async function replaceDrafts(tx: Db, shop_id: string, fulfillers: string[]): Promise<void> {
  const { rows } = await sql<{ workflow_id: string }>`
    insert into outcomes (workflow_id, item_id, outcome, reason)
    select workflow_id, message_id, 'skipped_changed', '{"code": "replaced"}'
    from ${awaitingMessages(shop_id)} and is_automatic and fulfiller = any(${fulfillers})
    on conflict do nothing returning workflow_id
  `.execute(tx);
  for (const workflow_id of new Set(rows.map((row) => row.workflow_id))) {
    const left =
      await sql`select from ${awaitingMessages(shop_id)} and workflow_id = ${workflow_id} limit 1`.execute(
        tx,
      );
    if (left.rows.length > 0) continue;
    const reason: Reason = { code: 'replaced' };
    await move(
      tx,
      { shop_id, workflow_id },
      { from: ['awaiting_approval'], to: 'cancelled', set: { cancel_owed: true }, reason },
    );
  }
}

/** The shop's late orders as they are now, for the warnings that go with a chase. */
export async function chaseCriteria(db: Db, shop: Shop, fulfillers: string[] | null): Promise<CriteriaFacts> {
  const period = {
    ...allOverdue(new Date()),
    fulfiller: fulfillers?.length === 1 ? fulfillers[0] : undefined,
  };
  // Stock has no part in a message, so the count that would warn of its age is left out.
  return criteriaOf(shop, period, { ...(await countOverdue(db, shop, period)), total: 0 }, period.as_of);
}
