// Joining, and signing in by password. No route of the API takes a password: only the console's forms do.

import { randomBytes } from 'node:crypto';
import { hash, verify } from '@node-rs/argon2';
import { z } from 'zod';
import { ShipwatchError } from '../../domain/common/errors.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { parseInput } from '../../domain/common/text.js';
import type { Caller } from '../../domain/shops/access.js';
import { type Invitation, Login, Password, PersonName, rolesOf } from '../../domain/shops/people.js';
import { audit } from '../../store/audit.js';
import type { Db } from '../../store/db.js';
import { deleteInvitation, findInvitation } from '../../store/people/invitations.js';
import { findMember, insertMember } from '../../store/people/members.js';
import { findPerson, membershipsOf, savePerson } from '../../store/people/people.js';
import { forgetAttempts } from '../../store/people/sign-in-attempts.js';
import type { Call, Context } from '../context.js';
import { type ConsoleSession, openSession } from './console-sessions.js';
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

export async function invitationOf({ db }: Context, code: string): Promise<Invitation> {
  const invitation = await findInvitation(db, code);
  if (invitation) return invitation;
  throw spentLink();
}

/** Gives the person's id. */
function requirePassword(context: Context, credentials: unknown): Promise<string> {
  const { login, password } = parseInput(Credentials, credentials);
  return limitedByLogin(context, login, async () => {
    const person = await findPerson(context.db, 'login', login);
    if ((await isPassword(person?.password_hash, password)) && person) return person.id;
    throw new ReasonError('UNAUTHENTICATED', { code: 'wrong_password' });
  });
}

export async function signInWithPassword(context: Context, credentials: unknown): Promise<ConsoleSession> {
  const place = (await membershipsOf(context.db, await requirePassword(context, credentials))).at(-1);
  if (!place) throw new ReasonError('UNAUTHENTICATED', { code: 'wrong_password' });
  return openSession(context, place);
}

/** Null for the holder of a token, who has no password. */
export async function loginOf({ db }: Context, memberId: string): Promise<string | null> {
  const personId = (await findMember(db, memberId))?.person_id;
  return (personId && (await findPerson(db, 'id', personId))?.login) ?? null;
}

async function setPassword(tx: Db, id: string, login: string, password: string): Promise<void> {
  if (!(await savePerson(tx, { id, login, password_hash: await hash(password.normalize()) })))
    throw new ReasonError('ALREADY_EXISTS', { code: 'login_taken' });
  await forgetAttempts(tx, keyOfLogin(login));
}

function logPassword(tx: Db, { shop_id, name, member_id }: Caller): Promise<void> {
  return audit(tx, { shop_id, actor: name, action: 'password_set', detail: member_id });
}

/** Someone who works in another shop joins this one with the login and the password that they have. */
async function personWithLogin(
  context: Context,
  login: string,
  password: string,
): Promise<string | undefined> {
  if (!(await findPerson(context.db, 'login', login))) return undefined;
  return requirePassword(context, { login, password }).catch((error: unknown) => {
    const isWrong = error instanceof ShipwatchError && error.code === 'UNAUTHENTICATED';
    throw isWrong ? new ReasonError('ALREADY_EXISTS', { code: 'login_taken' }) : error;
  });
}

async function addMember(
  tx: Db,
  { shop, rights }: Invitation,
  person_id: string,
  name: string,
): Promise<Caller> {
  const places = await membershipsOf(tx, person_id);
  if (places.some(({ shop_id }) => shop_id === shop || shop_id === null))
    throw new ReasonError('ALREADY_EXISTS', { code: 'already_member' });
  await requireFreeName({ db: tx }, shop, name);
  const member = { shop_id: shop, person_id, name, ...rolesOf(rights) };
  const { id } = await insertMember(tx, member);
  await audit(tx, { shop_id: shop, actor: name, action: 'person_joined', detail: `${id} (${rights})` });
  return { ...member, member_id: id };
}

/** Uses up the link, unless the form is refused. */
export async function join(context: Context, code: string, form: object): Promise<ConsoleSession> {
  const invitation = await invitationOf(context, code);
  const { name, login, new_password } = parseInput(Joining, {
    ...form,
    ...(invitation.name && { name: invitation.name }),
  });
  const resetting = invitation.person_id ? await findMember(context.db, invitation.person_id) : undefined;
  if (invitation.person_id && !resetting) throw spentLink();
  const known = resetting ? undefined : await personWithLogin(context, login, new_password);
  const personId = resetting?.person_id ?? known ?? randomBytes(6).toString('hex');

  const caller = await context.db.transaction().execute(async (tx) => {
    if (!(await deleteInvitation(tx, invitation.id))) throw spentLink();
    if (!known) await setPassword(tx, personId, login, new_password);
    if (resetting) await logPassword(tx, resetting);
    return resetting ?? addMember(tx, invitation, personId, name);
  });
  return openSession(context, caller);
}

/** It ends every sign-in of that person, and gives a new one. */
export async function changePassword(call: Call, form: object): Promise<ConsoleSession> {
  const { db, caller } = call;
  const login = await loginOf(call, caller.member_id);
  if (!login || caller.read_only) throw new ShipwatchError('FORBIDDEN', 'This sign-in has no password.');
  const { new_password } = parseInput(Joining.pick({ new_password: true }), form);
  const personId = await requirePassword(call, { ...form, login });
  await db.transaction().execute(async (tx) => {
    await setPassword(tx, personId, login, new_password);
    await logPassword(tx, caller);
  });
  return openSession(call, caller);
}
