import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import type { Db } from '../db.js';
// Whatever may move a ticket's next date leaves a request, which wakes the shop's follow-up workflow.

export const requestingFollowUp = (shopId: string): RawBuilder<unknown> =>
  sql`insert into follow_up_requests values (${shopId})`;

export async function requestFollowUp(db: Db, shopId: string): Promise<void> {
  await requestingFollowUp(shopId).execute(db);
}

/** Also covers a workflow that Temporal has lost, and settings that have changed. */
export async function requestEveryFollowUp(db: Db): Promise<void> {
  await sql`insert into follow_up_requests select distinct shop_id from tickets where resolved_at is null`.execute(
    db,
  );
}

/** The requests are kept if `wake` fails. */
export function answerFollowUpRequests(db: Db, wake: (shopId: string) => Promise<void>): Promise<void> {
  return db.transaction().execute(async (tx) => {
    const { rows } = await sql<{ shop_id: string }>`
      with taken as (delete from follow_up_requests returning shop_id)
      select distinct shop_id from taken
      where exists (select from tickets where shop_id = taken.shop_id and resolved_at is null)
    `.execute(tx);
    for (const { shop_id } of rows) await wake(shop_id);
  });
}
