import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { findFormOutcome, insertFormOutcome } from '../store/form-outcomes.js';
import { seal, unseal } from '../store/sealing.js';
import type { Context } from './context.js';

/** The sender's cookies are part of the key, so the database and the server's secret together cannot open it. */
const ownerOf = (id: string, cookies: string[]): string[] => ['form', id, ...cookies];

/** Gives the id to read it by. */
export async function keepFormOutcome(
  { db, secret }: Context,
  sender: string,
  cookies: string[],
  outcome: object,
): Promise<string> {
  const id = randomUUID();
  await insertFormOutcome(db, { id, sender, sealed: seal(secret, ownerOf(id, cookies), outcome) });
  return id;
}

/** Undefined after an hour, and for any other browser or sign-in. */
export async function readFormOutcome(
  { db, secret }: Context,
  cookies: string[],
  id: string,
): Promise<unknown> {
  const sealed = z.uuid().safeParse(id).success ? await findFormOutcome(db, id) : undefined;
  return sealed && unseal(secret, ownerOf(id, cookies), sealed);
}
