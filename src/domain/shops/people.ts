import { z } from 'zod';
import { writtenText } from '../common/text.js';
import type { Access, Caller } from './access.js';
import { TokenInfo } from './access.js';

/** An owner has both an admin's rights and an approver's. No token that is handed out has both. */
export const Rights = z.enum(['owner', 'admin', 'approver']);
export type Rights = z.infer<typeof Rights>;

type Roles = Required<Pick<Caller, 'role' | 'also_approver'>>;

export function rolesOf(rights: Rights): Roles {
  return { role: rights === 'approver' ? 'approver' : 'admin', also_approver: rights === 'owner' };
}

export const accessOfPerson = (shop_id: string | null, rights: Rights): Access => ({
  shop_id,
  person_id: 'anyone',
  ...rolesOf(rights),
});

export function rightsOf({ role, also_approver }: Roles): Rights {
  return also_approver ? 'owner' : role === 'admin' ? 'admin' : 'approver';
}

export const PersonName = writtenText(100).trim();

/** Phones capitalise a first letter and add a space, and neither should lock anyone out. */
export const Login = writtenText(200).trim().toLowerCase();

export const MIN_PASSWORD_LENGTH = 10;
export const Password = z.string().min(MIN_PASSWORD_LENGTH).max(200);

const member = {
  id: z.string(),
  shop: z.string().nullable().describe('Null for every shop.'),
  rights: Rights,
};

export const Person = z.object({
  ...member,
  name: z.string(),
  login: z.string().nullable(),
  joined_at: z.string(),
  tokens_made: z.array(TokenInfo).describe('The live tokens that they made, or that those tokens made.'),
});
export type Person = z.infer<typeof Person>;

export const Invitation = z.object({
  ...member,
  name: z.string().nullable().describe('Null where whoever joins gives it.'),
  person_id: z.string().nullable().describe('Set where it is for a new password.'),
  expires_at: z.string(),
});
export type Invitation = z.infer<typeof Invitation>;
