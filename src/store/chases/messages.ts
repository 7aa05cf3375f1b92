import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import type { AskedOrder, MessageFacts } from '../../domain/chases/message.js';
import { LINK_LIFE_MS } from '../../domain/chases/message.js';
import type { Reason } from '../../domain/common/reasons.js';
import type { ItemOutcome, ProposalKey } from '../../domain/proposals/gate.js';
import type { Db } from '../db.js';
import { countAll, onlyRow } from '../db.js';
import { isWaitingAt } from '../orders/late-lines.js';
import { isOpen } from '../orders/overdue.js';
import type { ItemKey } from '../proposals/outbox.js';
import { confirmItem } from '../proposals/outbox.js';
import type { Tables } from '../tables.js';
import { noteWord } from './inquiries.js';
export type StoredMessage = Tables['messages'] &
  MessageFacts & {
    outcome: ItemOutcome | null;
    reason: Reason | null;
    /** Of a message that is known not to have left, the orders that its fulfiller has still to ship. */
    waiting_ids: string[];
  };

export const messageItem = ({ shop_id, message_id }: { shop_id: string; message_id: string }): ItemKey => ({
  shop_id,
  kind: 'chase',
  item_id: message_id,
});

export async function insertMessages(
  tx: Db,
  { shop_id, workflow_id }: ProposalKey,
  messages: MessageFacts[],
): Promise<void> {
  await sql`
    with given as (
      select * from json_to_recordset(${JSON.stringify(messages)}) as (message_id text, fulfiller text, heading jsonb, orders json)
    ), made as (
      insert into messages (message_id, shop_id, workflow_id, fulfiller, heading)
      select message_id, ${shop_id}, ${workflow_id}, fulfiller, heading from given
    )
    insert into message_orders (message_id, shop_id, order_id, due_at, lines)
    select message_id, ${shop_id}, asked.*
    from given, json_to_recordset(orders) as asked (order_id text, due_at timestamptz, lines jsonb)
  `.execute(tx);
}

export interface MessageFilter {
  message_id?: string;
  workflow_id?: string;
  fulfiller?: string;
  order_id?: string;
  /** Only those that have been released: sent, in doubt, or handed over to copy. */
  released?: boolean;
  /** Only those that a person has to send or settle, and that no later message has overtaken. */
  for_hand?: boolean;
  limit?: number;
  offset?: number;
}

function chosen(shopId: string | null, filter: MessageFilter): RawBuilder<unknown> {
  const { message_id, workflow_id, fulfiller, order_id, released, for_hand } = filter;
  const conditions = [
    shopId !== null && sql`shop_id = ${shopId}`,
    message_id !== undefined && sql`message_id = ${message_id}`,
    workflow_id && sql`workflow_id = ${workflow_id}`,
    fulfiller && sql`fulfiller = ${fulfiller}`,
    order_id &&
      sql`message_id in (
        select message_id from message_orders where shop_id = ${shopId} and order_id = ${order_id} and not is_dropped)`,
    released && sql`released_at is not null and outcome <> 'skipped_changed'`,
    for_hand &&
      sql`outcome in ('to_copy', 'unknown') and released_at > now() - interval '14 days' and exists (
        select from message_orders asked join orders using (shop_id, order_id)
        where asked.message_id = messages.message_id and not is_dropped and ${isOpen(shopId ?? '')}
          and ${isWaitingAt(sql`messages.fulfiller`)} and not exists (
          select from message_orders again join messages later using (shop_id, message_id)
          where again.shop_id = asked.shop_id and again.order_id = asked.order_id and not again.is_dropped
            and later.fulfiller = messages.fulfiller and later.released_at > messages.released_at))`,
  ];
  return sql`messages left join lateral (
      select outcome, reason from outcomes where workflow_id = messages.workflow_id and item_id = message_id limit 1
    ) as result on true where ${sql.join(conditions.filter(Boolean), sql` and `)}`;
}

/** The latest come first, and then by fulfiller. With a null shop, a message of any shop. */
export async function selectMessages(
  db: Db,
  shopId: string | null,
  filter: MessageFilter,
): Promise<StoredMessage[]> {
  const { rows } = await sql<
    Omit<StoredMessage, 'orders'> & { orders: (Omit<AskedOrder, 'due_at'> & { due_at: string })[] }
  >`
    select *, to_json(array(
      select json_build_object('order_id', order_id, 'due_at', due_at, 'lines', lines) from message_orders
      where message_id = messages.message_id and not is_dropped order by due_at, order_id)) as orders, array(
      select order_id from message_orders asked join orders using (shop_id, order_id)
      where outcome in ('to_copy', 'failed') and asked.message_id = messages.message_id and not is_dropped
        and ${isWaitingAt(sql`messages.fulfiller`)}
    ) as waiting_ids
    from ${chosen(shopId, filter)}
    order by ${filter.workflow_id ? sql`` : sql`released_at desc,`} fulfiller
    limit ${filter.limit ?? null} offset ${filter.offset ?? 0}
  `.execute(db);
  return rows.map((row) => ({
    ...row,
    orders: row.orders.map((order) => ({ ...order, due_at: new Date(order.due_at) })),
  }));
}

export async function countMessages(db: Db, shopId: string, filter: MessageFilter): Promise<number> {
  return (
    await onlyRow(db, sql<{ total: number }>`select ${countAll} as total from ${chosen(shopId, filter)}`)
  ).total;
}

/** Keeps only these orders and lines in a message, and lets its link work. */
export async function markReleased(
  tx: Db,
  message: StoredMessage,
  kept: AskedOrder[],
  to: string | null,
): Promise<void> {
  const { message_id, heading } = message;
  const lines = JSON.stringify(Object.fromEntries(kept.map(({ order_id, lines }) => [order_id, lines])));
  await sql`
    update message_orders set is_dropped = not ${lines}::jsonb ? order_id, lines = coalesce(${lines}::jsonb -> order_id, lines)
    where message_id = ${message_id}
  `.execute(tx);
  const link_expires_at = heading.has_link ? new Date(Date.now() + LINK_LIFE_MS) : null;
  await tx
    .updateTable('messages')
    .set({ released_at: new Date(), sent_to: to, link_expires_at })
    .where('message_id', '=', message_id)
    .execute();
}

/** Records the orders that were in it, and starts the fulfiller's time to answer. `sentBy` sent it by hand, or saw it arrive. */
export function confirmMessage(
  db: Db,
  message: StoredMessage,
  { answerWithinMs, sentBy }: { answerWithinMs: number; sentBy?: string },
): Promise<void> {
  const { shop_id, message_id, fulfiller, orders, released_at } = message;
  return confirmItem(db, messageItem(message), sentBy ? 'hand' : 'mail', async (tx) => {
    const sent_at = new Date();
    await tx
      .updateTable('messages')
      .set({ sent_at, sent_by: sentBy ?? null })
      .where('message_id', '=', message_id)
      .execute();
    const order_ids = orders.map(({ order_id }) => order_id);
    // Mail goes as it was released. Only a message that waited for a person can have lost orders since.
    if (sentBy)
      await sql`
        update message_orders set is_dropped = true where message_id = ${message_id} and order_id <> all(${order_ids})
      `.execute(tx);
    await noteWord(tx, {
      shop_id,
      fulfiller,
      order_ids,
      word: 'asked',
      at: released_at ?? sent_at,
      waits_until: new Date(sent_at.getTime() + answerWithinMs),
    });
  });
}

export async function revokeLink(db: Db, messageId: string): Promise<void> {
  await db
    .updateTable('messages')
    .set({ link_expires_at: null })
    .where('message_id', '=', messageId)
    .execute();
}
