import { randomUUID } from 'node:crypto';
import type { Upload, UploadChoices } from '../../domain/imports/upload.js';
import type { Db } from '../db.js';
import { anyOf } from '../db.js';
import { sealBytes, unsealBytes } from '../sealing.js';

export interface Uploader {
  shop_id: string;
  member_id: string;
}

const PART_BYTES = 2 ** 20;
const ownerOf = (id: string, place: number): string[] => ['upload', id, String(place)];

async function* inParts(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    held.push(chunk);
    size += chunk.length;
    if (size < PART_BYTES) continue;
    yield Buffer.concat(held);
    [held, size] = [[], 0];
  }
  yield Buffer.concat(held);
}

/** Gives its id, once every byte is stored. */
export async function insertUpload(
  db: Db,
  secret: string,
  upload: Uploader & { drop_id: string; file_name: string; expires_at: Date },
  bytes: AsyncIterable<Buffer>,
): Promise<string> {
  const id = randomUUID();
  await db
    .insertInto('uploads')
    .values({ ...upload, id, is_whole: false, choices: JSON.stringify({ format: {} }) })
    .execute();
  try {
    let place = 0;
    for await (const part of inParts(bytes)) {
      const sealed = sealBytes(secret, ownerOf(id, place), part);
      await db.insertInto('upload_parts').values({ upload_id: id, place: place++, sealed }).execute();
    }
    await db.updateTable('uploads').set({ is_whole: true }).where('id', '=', id).execute();
    return id;
  } catch (error) {
    await deleteUpload(db, id);
    throw error;
  }
}

/** The files that were dropped together, in the order that they came. */
export function findDrop(db: Db, { shop_id, member_id }: Uploader, drop_id: string): Promise<Upload[]> {
  return db
    .selectFrom('uploads')
    .select(['id', 'file_name', 'choices', 'ended', 'expires_at'])
    .where((row) => row.and({ drop_id, shop_id, member_id, is_whole: true }))
    .orderBy('place')
    .execute();
}

/** Deletes their bytes and what was said of them. False if one had ended already. */
export async function endUploads(db: Db, ids: string[], ended: Upload['ended']): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('uploads')
    .set({ ended, choices: JSON.stringify({ format: {} }) })
    .where('id', '=', anyOf(ids))
    .where('ended', 'is', null)
    .executeTakeFirstOrThrow();
  await db.deleteFrom('upload_parts').where('upload_id', '=', anyOf(ids)).execute();
  return Number(numUpdatedRows) === ids.length;
}

/** Throws `gone` if it is deleted meanwhile, so that a part of a file never passes for the whole. */
export async function* bytesOfUpload(
  db: Db,
  secret: string,
  id: string,
  gone: Error,
): AsyncGenerator<Buffer> {
  const parts = db.selectFrom('upload_parts').where('upload_id', '=', id);
  const places = await parts.select('place').orderBy('place').execute();
  if (places.length === 0) throw gone;
  for (const { place } of places) {
    const part = await parts.select('sealed').where('place', '=', place).executeTakeFirst();
    const bytes = part && unsealBytes(secret, ownerOf(id, place), part.sealed);
    if (!bytes) throw gone;
    yield bytes;
  }
}

export async function saveChoices(db: Db, id: string, choices: UploadChoices): Promise<void> {
  await db
    .updateTable('uploads')
    .set({ choices: JSON.stringify(choices) })
    .where('id', '=', id)
    .execute();
}

async function deleteUpload(db: Db, id: string): Promise<void> {
  await db.deleteFrom('uploads').where('id', '=', id).execute();
}

export async function pruneUploads(db: Db): Promise<void> {
  await db
    .deleteFrom('uploads')
    .where('drop_id', 'in', db.selectFrom('uploads').select('drop_id').where('expires_at', '<', new Date()))
    .execute();
}

/** Only for a process that has the database to itself, as it starts. */
export async function deletePartialUploads(db: Db): Promise<void> {
  await db.deleteFrom('uploads').where('is_whole', '=', false).execute();
}
