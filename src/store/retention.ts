// Nothing here deletes a ticket or an investigation's row. Their keys are what keep a ticket from being opened twice,
// and a request id from being used twice.
import { sql } from 'kysely';
import { OPEN } from '../domain/investigations/status.js';
import { ERASED, withoutFreeText } from '../domain/reports/free-text.js';
import { anyOf, type Db } from './db.js';
import type { TicketKey } from './deliveries.js';
import { forgetUndo } from './imports/journal.js';

const AT_ONCE = 2000;

/** Drops the reports of investigations that nothing has happened to since `before`, and whose tickets are all resolved. */
export async function pruneInvestigations(db: Db, shopId: string, before: Date): Promise<void> {
  await sql`
    with pruned as (
      update investigations set report = null, pruned_at = now()
      where shop_id = ${shopId} and report is not null and status <> all(${OPEN}) and created_at < ${before}
        and not exists (select from audit_log where workflow_id = investigations.workflow_id and at >= ${before})
        and workflow_id not in (
          select workflow_id from tickets where shop_id = ${shopId} and (resolved_at is null or delivery = 'unknown')
        )
      returning workflow_id
    )
    update tickets set body = null
    where shop_id = ${shopId} and delivery = 'confirmed' and workflow_id in (select workflow_id from pruned)
  `.execute(db);
}

/**
 * Deletes shipped and cancelled orders that no export has shown since `before`, a few at a time so that no lock is
 * held for long. An order with a ticket keeps its own row, which the ticket refers to.
 */
export async function pruneOrders(db: Db, shopId: string, before: Date): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const ofClosed = sql`shop_id = ${shopId} and order_id = any(array(select order_id from closed))`;
    const { rows }: { rows: { last: string | null }[] } = await sql<{ last: string | null }>`
      with closed as (
        select order_id from orders
        where shop_id = ${shopId} and order_id > ${after} and status in ('shipped', 'cancelled')
          and greatest(seen_at, shipped_at, delivered_at) < ${before}
          and order_id not in (select unnest(order_ids) from investigations where shop_id = ${shopId} and status = any(${OPEN}))
        order by order_id limit ${AT_ONCE} for update skip locked
      ), lines as (
        delete from order_lines where ${ofClosed}
      ), events as (
        delete from fulfilment_events where ${ofClosed}
      ), gone as (
        delete from orders where ${ofClosed} and order_id not in (select order_id from tickets where ${ofClosed})
      )
      select max(order_id) as last from closed
    `.execute(db);
    after = rows[0]?.last ?? undefined;
  }
}

/** The columns that hold what people wrote about an order, or named its goods. */
const FREE_TEXT = {
  orders: 'snooze_reason',
  order_lines: 'name',
  fulfilment_events: 'note',
  ticket_events: 'note',
};

/** Gives the open investigation or the ticket in doubt that still needs the text, and then erases nothing. */
export function eraseFreeText(db: Db, { shop_id, order_id }: TicketKey): Promise<string | undefined> {
  const ofOrder = sql`shop_id = ${shop_id} and order_id = ${order_id}`;
  return db.transaction().execute(async (tx) => {
    const naming = await tx
      .selectFrom('investigations')
      .select(['workflow_id', 'status', 'report'])
      .where('shop_id', '=', shop_id)
      .where(sql<boolean>`${order_id} = any(order_ids)`)
      .forUpdate()
      .execute();
    const inDoubt = await sql<{
      ticket_id: string;
    }>`select ticket_id from tickets where ${ofOrder} and delivery = 'unknown'`.execute(tx);
    const needs =
      naming.find(({ status }) => OPEN.includes(status))?.workflow_id ?? inDoubt.rows[0]?.ticket_id;
    if (needs) return needs;

    for (const [table, column] of Object.entries(FREE_TEXT)) {
      await sql`update ${sql.id(table)} set ${sql.id(column)} = ${ERASED} where ${ofOrder} and ${sql.id(column)} is not null`.execute(
        tx,
      );
    }
    // Undoing the last import would bring back the text that it replaced.
    await forgetUndo(tx, shop_id);
    for (const { workflow_id, report } of naming.filter((row) => row.report)) {
      const items = report?.map((item) => (item.order_id === order_id ? withoutFreeText(item) : item));
      await tx
        .updateTable('investigations')
        .set({ report: JSON.stringify(items) })
        .where('workflow_id', '=', workflow_id)
        .execute();
    }
    await sql`update tickets set body = null where ${ofOrder}`.execute(tx);
    const screenshots = tx
      .selectFrom('investigations')
      .select(sql<string>`substring(verification->>'screenshot_url' from '[^/]+$')`.as('id'))
      .where('workflow_id', '=', anyOf(naming.map(({ workflow_id }) => workflow_id)));
    await tx.deleteFrom('screenshots').where('id', 'in', screenshots).execute();
    return undefined;
  });
}
