import { sql } from 'kysely';
import type { Caller } from '../../domain/shops/access.js';
import type { Db } from '../db.js';
import type { Tables } from '../tables.js';
import { hashToken } from './tokens.js';

type Row = Tables['console_sessions'];

/** `code` is what the browser holds. Only its hash is stored. */
export async function insertConsoleSession(db: Db, code: string, session: Omit<Row, 'hash'>): Promise<void> {
  const { kind, member_id, shop_id, name, role, expires_at } = session;
  await db
    .insertInto('console_sessions')
    .values({ hash: hashToken(code), kind, member_id, shop_id, name, role, expires_at })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

const isLive = sql<boolean>`expires_at > now()
  and not exists (select from members where id = console_sessions.member_id and revoked_at is not null)`;

function callerOf({ kind, member_id, shop_id, name, role }: Row): Caller {
  return { member_id: member_id ?? '', shop_id, name, role, read_only: kind === 'check' };
}

/** A person's rights are read afresh, so that a change holds at once. A check has only those that it was given. */
export async function callerBySession(db: Db, code: string): Promise<Caller | undefined> {
  const row = await db
    .selectFrom('console_sessions')
    .leftJoin('members as own', (join) => join.onRef('own.id', '=', 'member_id').on('kind', '=', 'person'))
    .selectAll('console_sessions')
    .select(['own.role as present_role', 'own.also_approver', 'own.person_id'])
    .where('console_sessions.hash', '=', hashToken(code))
    .where('kind', '<>', 'link')
    .where(isLive)
    .executeTakeFirst();
  return (
    row && {
      ...callerOf(row),
      role: row.present_role ?? row.role,
      person_id: row.person_id,
      also_approver: row.also_approver === true,
    }
  );
}

/** Ends a session or uses up a link. Gives whose it was, if it was still good. */
export async function takeConsoleSession(
  db: Db,
  code: string,
  kind: Row['kind'],
): Promise<Caller | undefined> {
  const row = await db
    .deleteFrom('console_sessions')
    .where('hash', '=', hashToken(code))
    .where('kind', '=', kind)
    .where(isLive)
    .returningAll()
    .executeTakeFirst();
  return row && callerOf(row);
}

export async function pruneConsoleSessions(db: Db): Promise<void> {
  await db.deleteFrom('console_sessions').where('expires_at', '<', new Date()).execute();
}
