// Who has access. A restore brings back old orders, but must not bring back old access.

import { sql } from 'kysely';
import type { Db } from '../db.js';
import { anyOf, onlyRow } from '../db.js';
import type { Tables } from '../tables.js';
import type { Member } from './members.js';

export interface AccessCopy {
  /** The time of the last thing that was logged. */
  at: Date | null;
  members: Member[];
  people: Tables['people'][];
  /** Of the links and sign-ins that were still to be used. */
  hashes: string[];
}

export async function copyAccess(db: Db): Promise<AccessCopy> {
  const { at, hashes } = await onlyRow(
    db,
    sql<Pick<AccessCopy, 'at' | 'hashes'>>`
    select (select max(at) from audit_log) as at, array(select hash from invitations union select hash from console_sessions) as hashes
  `,
  );
  const members = await db.selectFrom('members').selectAll().execute();
  return { at, hashes, members, people: await db.selectFrom('people').selectAll().execute() };
}

/** Lays later access over a restored database. False, with nothing changed, if the copy is not a later state of it. */
export async function applyAccess(db: Db, later: AccessCopy): Promise<boolean> {
  const own = await copyAccess(db);
  const isSameInstall = own.members.some(({ id }) => later.members.some((member) => member.id === id));
  if (!isSameInstall || Number(later.at) < Number(own.at)) return false;
  await db.transaction().execute(async (tx) => {
    for (const { id, role, also_approver, revoked_at } of later.members)
      await tx.updateTable('members').set({ role, also_approver, revoked_at }).where('id', '=', id).execute();
    // First cleared, since a login may have passed from one person to another.
    await tx
      .updateTable('people')
      .set({ login: null })
      .where('id', '=', anyOf(later.people.map(({ id }) => id)))
      .execute();
    for (const person of later.people)
      await tx.updateTable('people').set(person).where('id', '=', person.id).execute();
    for (const table of ['invitations', 'console_sessions'])
      await sql`delete from ${sql.id(table)} where hash <> all(${later.hashes})`.execute(tx);
  });
  return true;
}
