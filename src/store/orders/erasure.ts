import { sql } from 'kysely';
import { OPEN } from '../../domain/proposals/status.js';
import { ERASED, withoutFreeText, withoutPageText } from '../../domain/reports/free-text.js';
import { TICKET_PREFIX } from '../../domain/tickets/ticket.js';
import type { Db } from '../db.js';
import { affected, beginMerge } from '../imports/merge-step.js';
import type { TicketKey } from '../tickets/tickets.js';
import { ticketsOfOrders } from '../tickets/tickets.js';

/** The columns that hold what people wrote about an order, or named its goods. */
const FREE_TEXT = [
  ['orders', 'snooze_reason'],
  ['order_lines', 'name'],
  ['fulfilment_events', 'note'],
  ['ticket_events', 'note'],
  ['answers', 'reason'],
  ['answers', 'tracking'],
] as const;

/** Gives how many rows hold the order. Rows that an undo would put back are erased too. */
async function eraseColumns(tx: Db, { shop_id, order_id }: TicketKey): Promise<number> {
  let found = 0;
  for (const [table, column] of FREE_TEXT) {
    found += await affected(
      tx,
      sql`update ${sql.id(table)} set ${sql.id(column)} = case when ${sql.id(column)} is not null then ${ERASED} end
          where shop_id = ${shop_id} and order_id = ${order_id}`,
    );
    await sql`
      update replaced_rows set content = content || ${{ [column]: ERASED }}
      where import_id in (select id from imports where shop_id = ${shop_id} and shop_before is not null)
        and table_name = ${table} and content->>'order_id' = ${order_id} and content->>${column} is not null
    `.execute(tx);
  }
  return found;
}

/** `needed_by` is an open proposal or a ticket in doubt that still needs the text. Then nothing is erased. */
export function eraseFreeText(db: Db, key: TicketKey): Promise<{ found: boolean; needed_by?: string }> {
  const { shop_id, order_id } = key;
  return db.transaction().execute(async (tx) => {
    await beginMerge(tx, shop_id, { rowCount: 0 });
    const naming = await tx
      .selectFrom('proposals')
      .select(['workflow_id', 'status', 'report', 'verification'])
      .where('shop_id', '=', shop_id)
      .where(sql<boolean>`(${order_id} = any(item_ids) or workflow_id in (
        select workflow_id from messages join message_orders using (message_id, shop_id)
        where shop_id = ${shop_id} and order_id = ${order_id}))`)
      .forUpdate()
      .execute();
    const ticket = (await ticketsOfOrders(tx, shop_id, [order_id])).get(order_id);
    const inDoubt = ticket?.is_in_doubt ? ticket.ticket_id : undefined;
    const needed_by = naming.find(({ status }) => OPEN.includes(status))?.workflow_id ?? inDoubt;
    if (needed_by) return { found: true, needed_by };
    if ((await eraseColumns(tx, key)) + naming.length === 0) return { found: false };

    for (const { workflow_id, report, verification } of naming) {
      const items = report?.map((item) => (item.order_id === order_id ? withoutFreeText(item) : item));
      await tx
        .updateTable('proposals')
        .set({
          report: items ? JSON.stringify(items) : null,
          verification: verification && JSON.stringify(withoutPageText(verification, ERASED)),
        })
        .where('workflow_id', '=', workflow_id)
        .execute();
    }
    await sql`update outbox set body = null where shop_id = ${shop_id} and item_id = ${order_id}`.execute(tx);
    await sql`
      update message_orders set lines = (select jsonb_agg(line || '{"name": null}') from jsonb_array_elements(lines) as line)
      where shop_id = ${shop_id} and order_id = ${order_id} and lines <> '[]'
    `.execute(tx);
    const subjects = [order_id, TICKET_PREFIX + order_id, ...naming.map(({ workflow_id }) => workflow_id)];
    await sql`delete from screenshots where shop_id = ${shop_id} and subject = any(${subjects})`.execute(tx);
    await sql`
      delete from looks where shop_id = ${shop_id} and strpos(answer::text || request::text, ${order_id}) > 0
    `.execute(tx);
    return { found: true };
  });
}
