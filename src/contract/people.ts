import { z } from 'zod';
import { text } from '../domain/common/text.js';
import { Invitation, Person, PersonName, Rights } from '../domain/shops/people.js';
import { type Endpoint, shopField } from './endpoint.js';

const Ref = z.strictObject({ id: text(100) });
const keep_tokens = z
  .boolean()
  .optional()
  .describe('By default, the tokens that they made, and could not make now, are revoked.');

const Link = Invitation.extend({
  url: z.string().describe('Shown this once. It works once, within seven days.'),
});

export const peopleEndpoints = {
  listPeople: {
    method: 'GET',
    path: '/v1/people',
    summary: 'Who can sign in to the console, with which rights, and who is invited',
    roles: ['admin'],
    input: z.strictObject(shopField),
    output: z.object({ items: z.array(Person), invitations: z.array(Invitation) }),
  },
  invitePerson: {
    method: 'POST',
    path: '/v1/invitations',
    summary: 'A link by which a person joins, and chooses a password',
    roles: ['admin'],
    input: z.strictObject({ ...shopField, rights: Rights, name: PersonName.optional() }),
    output: Link,
  },
  withdrawInvitation: {
    method: 'DELETE',
    path: '/v1/invitations/{id}',
    summary: 'Make a link void',
    roles: ['admin'],
    input: Ref,
    output: Invitation,
  },
  resetPassword: {
    method: 'POST',
    path: '/v1/people/{id}/password-link',
    summary: 'A link by which a person chooses a new password',
    roles: ['admin'],
    input: Ref,
    output: Link,
  },
  setRights: {
    method: 'PATCH',
    path: '/v1/people/{id}',
    summary: "Change a person's rights, at once",
    roles: ['admin'],
    input: Ref.extend({ rights: Rights, keep_tokens }),
    output: Person,
  },
  removePerson: {
    method: 'DELETE',
    path: '/v1/people/{id}',
    summary: "End a person's sign-ins, proofs and invitations, and the tokens that they made",
    roles: ['admin'],
    input: Ref.extend({ keep_tokens }),
    output: Person,
  },
} as const satisfies Record<string, Endpoint>;
