import { randomUUID } from 'node:crypto';
import type { Selectable } from 'kysely';
import { sql } from 'kysely';
import type { CheckJob, CheckJobResult } from '../../domain/page-checks/job.js';
import type { Role } from '../../domain/shops/access.js';
import type { Db } from '../db.js';
import type { Tables } from '../tables.js';

export interface LookKey {
  shop_id: string;
  id: string;
}

export async function insertLook(
  db: Db,
  shopId: string,
  memberId: string,
  request: CheckJob,
): Promise<LookKey> {
  const key = { shop_id: shopId, id: randomUUID() };
  await db
    .insertInto('looks')
    .values({ ...key, member_id: memberId, request: JSON.stringify(request) })
    .execute();
  return key;
}

export function findLook(db: Db, { shop_id, id }: LookKey): Promise<Selectable<Tables['looks']> | undefined> {
  return db
    .selectFrom('looks')
    .selectAll()
    .where('shop_id', '=', shop_id)
    .where('id', '=', id)
    .executeTakeFirst();
}

/** The first answer stands. */
export async function answerLook(db: Db, { shop_id, id }: LookKey, answer: CheckJobResult): Promise<void> {
  await db
    .updateTable('looks')
    .set({ answer: JSON.stringify(answer) })
    .where('shop_id', '=', shop_id)
    .where('id', '=', id)
    .where('answer', 'is', null)
    .execute();
}

export interface ScreenshotUse {
  /** It was taken with an approver's sign-in, so no agent may see it. */
  for_people?: boolean;
  /** The investigation or the record that was checked. */
  subject?: string;
}

export async function insertScreenshot(
  db: Db,
  shopId: string,
  png: Buffer,
  { for_people = false, subject }: ScreenshotUse = {},
): Promise<string> {
  const id = randomUUID();
  await db.insertInto('screenshots').values({ id, shop_id: shopId, png, for_people, subject }).execute();
  return id;
}

/** With a null shop, any shop's. */
export async function findScreenshot(
  db: Db,
  shopId: string | null,
  id: string,
  role?: Role,
): Promise<Buffer | undefined> {
  const any = db
    .selectFrom('screenshots')
    .select('png')
    .where((row) => row.and({ id, ...(role === 'agent' && { for_people: false }) }));
  return (await (shopId === null ? any : any.where('shop_id', '=', shopId)).executeTakeFirst())?.png;
}

/** Screenshots and page text may show customers' details, so neither is kept for good. */
export async function pruneLooks(db: Db, before: { screenshots: Date; looks: Date }): Promise<void> {
  await db.deleteFrom('screenshots').where('created_at', '<', before.screenshots).execute();
  // One with no answer may still be waiting for a browser.
  await sql`
    delete from looks where created_at < ${before.looks} and (answer is not null or created_at < now() - interval '1 day')
  `.execute(db);
}
