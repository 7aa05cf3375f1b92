// Nothing here deletes a ticket or a proposal's row. Their keys are what keep a ticket from being opened twice,
// and a request id from being used twice.
import { sql } from 'kysely';
import { OPEN } from '../domain/proposals/status.js';
import type { Db } from './db.js';
import { forgetUndo } from './imports/journal.js';

const AT_ONCE = 2000;

/** Drops the reports of investigations that nothing has happened to since `before`, and whose tickets are all resolved. */
export async function pruneInvestigations(db: Db, shopId: string, before: Date): Promise<void> {
  await sql`
    update proposals set report = null, pruned_at = now()
      where shop_id = ${shopId} and report is not null and status <> all(${OPEN}) and created_at < ${before}
        and not exists (select from audit_log where workflow_id = proposals.workflow_id and at >= ${before})
        and workflow_id not in (
          select workflow_id from tickets where shop_id = ${shopId} and resolved_at is null
          union all select workflow_id from outbox where shop_id = ${shopId} and state = 'unknown')
  `.execute(db);
}

/**
 * Deletes shipped and cancelled orders that no export has shown since `before`, a few at a time so that no lock is
 * held for long. An order that has a ticket, or may have one, keeps its own row.
 */
export async function pruneOrders(db: Db, shopId: string, before: Date): Promise<void> {
  await forgetUndo(db, shopId, { before });
  for (let after: string | undefined = ''; after !== undefined; ) {
    const ofClosed = sql`shop_id = ${shopId} and order_id = any(array(select order_id from closed))`;
    const { rows }: { rows: { last: string | null }[] } = await sql<{ last: string | null }>`
      with closed as (
        select order_id from orders
        where shop_id = ${shopId} and order_id > ${after} and status in ('shipped', 'cancelled')
          and greatest(seen_at, shipped_at, delivered_at) < ${before}
          and order_id not in (select unnest(item_ids) from proposals where shop_id = ${shopId} and status = any(${OPEN}))
        order by order_id limit ${AT_ONCE} for update skip locked
      ), lines as (
        delete from order_lines where ${ofClosed}
      ), events as (
        delete from fulfilment_events where ${ofClosed}
      ), messages as (
        update message_orders set lines = '[]' where ${ofClosed}
      ), gone as (
        delete from orders where ${ofClosed} 
          and order_id not in (select item_id from outbox where shop_id = ${shopId} and kind = 'investigation')
      )
      select max(order_id) as last from closed
    `.execute(db);
    after = rows[0]?.last ?? undefined;
  }
}
