// Joining, and signing in by password. No route of the API takes a password: only the console's forms do.

import { hash, verify } from '@node-rs/argon2';
import { z } from 'zod';
import { ShipwatchError } from '../domain/common/errors.js';
import { ReasonError } from '../domain/common/reasons.js';
import { parseInput } from '../domain/common/text.js';
import type { Caller } from '../domain/shops/access.js';
import { type Invitation, Login, Password, PersonName, rolesOf } from '../domain/shops/people.js';
import { audit } from '../store/audit.js';
import type { Db } from '../store/db.js';
import { deleteInvitation, findInvitation } from '../store/invitations.js';
import { findCredentials, saveCredentials } from '../store/people.js';
import { forgetAttempts } from '../store/sign-in-attempts.js';
import { addToken } from '../store/tokens.js';
import { type ConsoleSession, openSession } from './console-sessions.js';
import type { Call, Context } from './context.js';
import { requireFreeName } from './people.js';
import { keyOfLogin, limitedByLogin } from './sign-in-limits.js';

const Credentials = z.object({ login: Login, password: z.string().max(200) });
const Joining = z.object({ name: PersonName, login: Login, new_password: Password });

const spentLink = (): ShipwatchError => new ReasonError('UNAUTHENTICATED', { code: 'link_spent' });

async function isPassword(stored: string | null | undefined, password: string): Promise<boolean> {
  if (stored) return verify(stored, password.normalize());
  // An unknown login takes as long as a wrong password, so that the time tells nobody which logins exist.
  await hash(password);
  return false;
}

function requirePassword(context: Context, credentials: unknown): Promise<Caller> {
  const { login, password } = parseInput(Credentials, credentials);
  return limitedByLogin(context, login, async () => {
    const person = await findCredentials(context.db, 'login', login);
    if ((await isPassword(person?.password_hash, password)) && person) return person;
    throw new ReasonError('UNAUTHENTICATED', { code: 'wrong_password' });
  });
}

async function setPassword(tx: Db, caller: Caller, login: string, password_hash: string): Promise<void> {
  if (!(await saveCredentials(tx, { token_id: caller.token_id, login, password_hash })))
    throw new ReasonError('ALREADY_EXISTS', { code: 'login_taken' });
  await forgetAttempts(tx, keyOfLogin(login));
  await audit(tx, {
    shop_id: caller.shop_id,
    actor: caller.name,
    action: 'password_set',
    detail: caller.token_id,
  });
}

export async function signInWithPassword(context: Context, credentials: unknown): Promise<ConsoleSession> {
  return openSession(context, await requirePassword(context, credentials));
}

export async function invitationOf({ db }: Context, code: string): Promise<Invitation> {
  const invitation = await findInvitation(db, code);
  if (invitation) return invitation;
  throw spentLink();
}

/** Null for the holder of a token, who has no password. */
export async function loginOf({ db }: Context, tokenId: string): Promise<string | null> {
  return (await findCredentials(db, 'token_id', tokenId))?.login ?? null;
}

async function addPerson(tx: Db, { shop, rights }: Invitation, name: string): Promise<Caller> {
  await requireFreeName({ db: tx }, shop, name);
  const person = { shop_id: shop, name, ...rolesOf(rights) };
  // The token's secret is dropped here, so nobody can ever present it.
  const { id } = await addToken(tx, person, name);
  return { ...person, token_id: id };
}

/** Uses up the link, unless the form is refused. */
export async function join(context: Context, code: string, form: object): Promise<ConsoleSession> {
  const invitation = await invitationOf(context, code);
  const { person_id, id } = invitation;
  const { name, login, new_password } = parseInput(Joining, {
    ...form,
    ...(invitation.name && { name: invitation.name }),
  });
  const passwordHash = await hash(new_password.normalize());
  const caller = await context.db.transaction().execute(async (tx) => {
    if (!(await deleteInvitation(tx, id))) throw spentLink();
    const person = await (person_id
      ? findCredentials(tx, 'token_id', person_id)
      : addPerson(tx, invitation, name));
    if (!person) throw spentLink();
    await setPassword(tx, person, login, passwordHash);
    return person;
  });
  return openSession(context, caller);
}

/** It ends every sign-in of that person, and gives a new one. */
export async function changePassword(call: Call, form: object): Promise<ConsoleSession> {
  const login = await loginOf(call, call.caller.token_id);
  if (!login || call.caller.read_only) throw new ShipwatchError('FORBIDDEN', 'This sign-in has no password.');
  const { new_password } = parseInput(Joining.pick({ new_password: true }), form);
  const person = await requirePassword(call, { ...form, login });
  const passwordHash = await hash(new_password.normalize());
  await call.db.transaction().execute((tx) => setPassword(tx, person, login, passwordHash));
  return openSession(call, person);
}
