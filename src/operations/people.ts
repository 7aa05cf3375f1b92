import { randomBytes } from 'node:crypto';
import { CONSOLE } from '../contract/console.js';
import type { Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { ReasonError } from '../domain/common/reasons.js';
import { DAY_MS } from '../domain/common/time.js';
import type { Invitation, Person } from '../domain/shops/people.js';
import { deleteInvitation, insertInvitation, invitationsOf } from '../store/invitations.js';
import { peopleOf, updateRights } from '../store/people.js';
import { revoke } from '../store/tokens.js';
import { logAction, shopOf, shopOrAll } from './access.js';
import type { Call, Context, Operation } from './context.js';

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
  const row = { shop_id: shop, rights, name, person_id, invited_by: call.caller.token_id, expires_at };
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

/** An admin of one shop sees those of every shop, but has no say over them. */
async function personOf({ db, caller }: Call, id: string): Promise<Person> {
  const person = (await peopleOf(db, caller.shop_id)).find((each) => each.id === id);
  if (!person)
    throw new ShipwatchError('NOT_FOUND', 'No person has that id. `shipwatch people list` shows the ids.');
  if (caller.shop_id !== null && person.shop === null)
    throw new ShipwatchError('FORBIDDEN', 'This person works in every shop. Ask an admin of every shop.');
  return person;
}

/** Nobody changes themselves, so the last admin cannot be lost by a slip. */
async function otherPersonOf(call: Call, id: string): Promise<Person> {
  if (id === call.caller.token_id) throw new ReasonError('FORBIDDEN', { code: 'not_yourself' });
  return personOf(call, id);
}

export const listPeople: Operation<'listPeople'> = async (call, { shop }) => {
  const shopId = await shopOrAll(call, shop);
  return { items: await peopleOf(call.db, shopId), invitations: await invitationsOf(call.db, shopId) };
};

export const invitePerson: Operation<'invitePerson'> = async (call, { shop: named, rights, name = null }) => {
  const shop = rights === 'approver' ? (await shopOf(call, named)).id : await shopOrAll(call, named);
  if (name) await requireFreeName(call, shop, name);
  return invite(call, { shop, rights, name, person_id: null });
};

export const withdrawInvitation: Operation<'withdrawInvitation'> = async (call, { id }) => {
  const invitation = (await invitationsOf(call.db, call.caller.shop_id)).find((each) => each.id === id);
  if (!invitation || !(await deleteInvitation(call.db, id)))
    throw new ShipwatchError(
      'NOT_FOUND',
      'No open invitation has that id. `shipwatch people list` shows them.',
    );
  await logAction(call, invitation.shop, 'invitation_withdrawn', id);
  return invitation;
};

export const resetPassword: Operation<'resetPassword'> = async (call, { id }) =>
  invite(call, { ...(await otherPersonOf(call, id)), person_id: id });

export const setRights: Operation<'setRights'> = async (call, { id, rights }) => {
  const person = await otherPersonOf(call, id);
  if (person.shop === null && rights === 'approver') {
    const detail =
      'rights: an approver belongs to one shop. Remove this person, and invite them to that shop.';
    throw new ShipwatchError('VALIDATION_FAILED', detail, { fields: ['rights'] });
  }
  await updateRights(call.db, id, rights);
  await logAction(call, person.shop, 'rights_changed', `${id} (${rights})`);
  return { ...person, rights };
};

export const removePerson: Operation<'removePerson'> = async (call, { id }) => {
  const person = await otherPersonOf(call, id);
  await revoke(call.db, id, call.caller);
  return person;
};
