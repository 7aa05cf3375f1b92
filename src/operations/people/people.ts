import { randomBytes } from 'node:crypto';
import { CONSOLE } from '../../contract/console.js';
import type { Output } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { DAY_MS } from '../../domain/common/time.js';
import type { Access } from '../../domain/shops/access.js';
import { hasSayOver } from '../../domain/shops/access.js';
import type { Invitation, Person } from '../../domain/shops/people.js';
import { accessOfPerson } from '../../domain/shops/people.js';
import type { Db } from '../../store/db.js';
import { deleteInvitation, insertInvitation, invitationsOf } from '../../store/people/invitations.js';
import { findMember, revokeMember } from '../../store/people/members.js';
import { membershipsOf, peopleOf, updateRights } from '../../store/people/people.js';
import { logAction, requireSayOver, shopOf, shopOrAll } from '../access.js';
import type { Call, Context, Operation } from '../context.js';

const INVITATION_LIFE_MS = 7 * DAY_MS;

/** Decisions and tickets go by name, so two people who share a shop cannot share one. */
export async function requireFreeName(
  { db }: Pick<Context, 'db'>,
  shopId: string | null,
  name: string,
): Promise<void> {
  if ((await peopleOf(db, shopId)).some((person) => person.name === name))
    throw new ReasonError('ALREADY_EXISTS', { code: 'name_taken', name });
}

async function invite(
  call: Call,
  { shop, rights, name, person_id }: Omit<Invitation, 'id' | 'expires_at'>,
): Promise<Output<'invitePerson'>> {
  const code = randomBytes(24).toString('base64url');
  const expires_at = new Date(Date.now() + INVITATION_LIFE_MS);
  const row = { shop_id: shop, rights, name, person_id, invited_by: call.caller.member_id, expires_at };
  const invitation = await insertInvitation(call.db, code, row);
  await logAction(
    call,
    shop,
    person_id ? 'password_link_made' : 'person_invited',
    person_id ?? `${invitation.id} (${rights})`,
  );
  call.markAs('created');
  return { ...invitation, url: `${call.publicUrl}${CONSOLE.join}?code=${code}` };
}

/** Nobody changes themselves, so the last admin cannot be lost by a slip. */
async function otherPersonOf(call: Call, id: string): Promise<Person> {
  const { db, caller } = call;
  if (id === caller.member_id) throw new ReasonError('FORBIDDEN', { code: 'not_yourself' });
  const person = (await peopleOf(db, caller.shop_id)).find((each) => each.id === id);
  if (!person)
    throw new ShipwatchError('NOT_FOUND', 'No person has that id. `shipwatch people list` shows the ids.');
  requireSayOver(call, accessOfPerson(person.shop, person.rights));
  return person;
}

export const listPeople: Operation<'listPeople'> = async (call, { shop }) => {
  const shopId = await shopOrAll(call, shop);
  return { items: await peopleOf(call.db, shopId), invitations: await invitationsOf(call.db, shopId) };
};

export const invitePerson: Operation<'invitePerson'> = async (call, { shop: named, rights, name = null }) => {
  const shop = rights === 'approver' ? (await shopOf(call, named)).id : await shopOrAll(call, named);
  requireSayOver(call, accessOfPerson(shop, rights));
  if (name) await requireFreeName(call, shop, name);
  return invite(call, { shop, rights, name, person_id: null });
};

export const withdrawInvitation: Operation<'withdrawInvitation'> = async (call, { id }) => {
  const invitation = (await invitationsOf(call.db, call.caller.shop_id)).find((each) => each.id === id);
  if (invitation) requireSayOver(call, accessOfPerson(invitation.shop, invitation.rights));
  if (!invitation || !(await deleteInvitation(call.db, id)))
    throw new ShipwatchError(
      'NOT_FOUND',
      'No open invitation has that id. `shipwatch people list` shows them.',
    );
  await logAction(call, invitation.shop, 'invitation_withdrawn', id);
  return invitation;
};

/** One password opens all of a person's shops, so it takes a say in each. */
export const resetPassword: Operation<'resetPassword'> = async (call, { id }) => {
  const { shop, rights, name } = await otherPersonOf(call, id);
  const personId = (await findMember(call.db, id))?.person_id ?? '';
  for (const place of await membershipsOf(call.db, personId)) requireSayOver(call, place);
  return invite(call, { shop, rights, name, person_id: id });
};

/** Whoever made a token may still hold it, so it goes with the right that made it. `left` is what they keep. */
async function revokeTokensBeyond(
  tx: Db,
  { tokens_made }: Person,
  left: Access | undefined,
  actor: string,
): Promise<void> {
  for (const { id, shop, role } of tokens_made)
    if (!left || !hasSayOver(left, { shop_id: shop, role })) await revokeMember(tx, id, actor);
}

export const setRights: Operation<'setRights'> = async (call, { id, rights, keep_tokens }) => {
  const person = await otherPersonOf(call, id);
  const access = accessOfPerson(person.shop, rights);
  requireSayOver(call, access);
  if (person.shop === null && rights === 'approver') {
    const detail =
      'rights: an approver belongs to one shop. Remove this person, and invite them to that shop.';
    throw new ShipwatchError('VALIDATION_FAILED', detail, { fields: ['rights'] });
  }
  await call.db.transaction().execute(async (tx) => {
    await updateRights(tx, id, rights);
    if (!keep_tokens) await revokeTokensBeyond(tx, person, access, call.caller.name);
    await logAction({ ...call, db: tx }, person.shop, 'rights_changed', `${id} (${rights})`);
  });
  return { ...person, rights };
};

export const removePerson: Operation<'removePerson'> = async (call, { id, keep_tokens }) => {
  const person = await otherPersonOf(call, id);
  await call.db.transaction().execute(async (tx) => {
    await revokeMember(tx, id, call.caller.name);
    if (!keep_tokens) await revokeTokensBeyond(tx, person, undefined, call.caller.name);
  });
  return person;
};
