import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { findFormOutcome, insertFormOutcome } from '../../store/people/form-outcomes.js';
import { seal, unseal } from '../../store/sealing.js';
import type { Context } from '../context.js';

/** `keys` are what only the sender holds, such as cookies, so the database and the server's secret cannot open it. */
const ownerOf = (id: string, keys: string[]): string[] => ['form', id, ...keys];

/** Gives the id to read it by. */
export async function keepFormOutcome(
  { db, secret }: Context,
  sender: string,
  keys: string[],
  outcome: object,
): Promise<string> {
  const id = randomUUID();
  await insertFormOutcome(db, { id, sender, sealed: seal(secret, ownerOf(id, keys), outcome) });
  return id;
}

/** Undefined after an hour, and for any other browser or sign-in. */
export async function readFormOutcome({ db, secret }: Context, keys: string[], id: string): Promise<unknown> {
  const sealed = z.uuid().safeParse(id).success ? await findFormOutcome(db, id) : undefined;
  return sealed && unseal(secret, ownerOf(id, keys), sealed);
}
