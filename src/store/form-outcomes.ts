import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import type { Db } from './db.js';
import { seal, unseal } from './sealing.js';

/** Anyone can send the sign-in form, so the table must not grow with the number of tries. */
const KEPT_PER_SENDER = 100;

const isRecent = sql<boolean>`created_at > now() - interval '1 hour'`;

/** `cookies` are the sender's, and are part of the key. Gives the id to read it by. */
export async function insertFormOutcome(
  { db, secret }: { db: Db; secret: string },
  { sender, cookies }: { sender: string; cookies: string[] },
  outcome: object,
): Promise<string> {
  const id = randomBytes(12).toString('base64url');
  await db
    .insertInto('form_outcomes')
    .values({ id, sender, sealed: seal(secret, ['form', id, ...cookies], outcome) })
    .execute();
  await sql`delete from form_outcomes where id in (
    select id from form_outcomes where sender = ${sender} order by created_at desc offset ${KEPT_PER_SENDER})`.execute(
    db,
  );
  return id;
}

/** Undefined after an hour, and for any other browser or sign-in. */
export async function findFormOutcome(
  { db, secret }: { db: Db; secret: string },
  cookies: string[],
  id: string,
): Promise<unknown> {
  if (!/^[\w-]+$/.test(id)) return undefined;
  const row = await db
    .selectFrom('form_outcomes')
    .select('sealed')
    .where('id', '=', id)
    .where(isRecent)
    .executeTakeFirst();
  return row && unseal(secret, ['form', id, ...cookies], row.sealed);
}

export async function pruneFormOutcomes(db: Db): Promise<void> {
  await sql`delete from form_outcomes where not ${isRecent}`.execute(db);
}
