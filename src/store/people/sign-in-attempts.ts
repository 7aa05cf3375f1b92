// Counted in the database, so that the limit holds across processes and restarts.

import { sql } from 'kysely';
import { type Db, onlyRow } from '../db.js';
import { hashToken } from './tokens.js';

/** Gives how many there have been under this key, in the window that the first of them began. */
export async function countAttempt(db: Db, key: string, windowMs: number): Promise<number> {
  await sql`delete from sign_in_attempts where expires_at < now()`.execute(db);
  const counted = sql<{ count: number }>`
    insert into sign_in_attempts values (${hashToken(key)}, 1, ${new Date(Date.now() + windowMs)})
    on conflict (hash) do update set count = sign_in_attempts.count + 1 returning count`;
  return (await onlyRow(db, counted)).count;
}

export async function uncountAttempt(db: Db, key: string): Promise<void> {
  await sql`update sign_in_attempts set count = count - 1 where hash = ${hashToken(key)} and count > 0`.execute(
    db,
  );
}

export async function forgetAttempts(db: Db, key: string): Promise<void> {
  await sql`delete from sign_in_attempts where hash = ${hashToken(key)}`.execute(db);
}
