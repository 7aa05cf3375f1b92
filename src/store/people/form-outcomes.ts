import { sql } from 'kysely';
import type { Db } from '../db.js';

/** Anyone can send the sign-in form, so the table must not grow with the number of tries. */
const KEPT_PER_SENDER = 100;

const isRecent = sql<boolean>`created_at > now() - interval '1 hour'`;

export async function insertFormOutcome(
  db: Db,
  row: { id: string; sender: string; sealed: Buffer },
): Promise<void> {
  await db.insertInto('form_outcomes').values(row).execute();
  await sql`delete from form_outcomes where id in (
    select id from form_outcomes where sender = ${row.sender} order by created_at desc offset ${KEPT_PER_SENDER})`.execute(
    db,
  );
}

export async function findFormOutcome(db: Db, id: string): Promise<Buffer | undefined> {
  return (
    await db
      .selectFrom('form_outcomes')
      .select('sealed')
      .where('id', '=', id)
      .where(isRecent)
      .executeTakeFirst()
  )?.sealed;
}

export async function pruneFormOutcomes(db: Db): Promise<void> {
  await sql`delete from form_outcomes where not ${isRecent}`.execute(db);
}
