import { z } from 'zod';

export const Role = z.enum(['agent', 'approver', 'admin']);
export type Role = z.infer<typeof Role>;

/** A live member: a person in one of their shops, or the holder of a token. Only an admin's `shop_id` can be null, which spans every shop. */
export interface Caller {
  member_id: string;
  name: string;
  role: Role;
  shop_id: string | null;
  /** Null for the holder of a token. */
  person_id?: string | null;
  /** True for a person who is an admin and may also decide. Never for a token that is handed out. */
  also_approver?: boolean;
  /** True for the console session of a page check, which may only read. */
  read_only?: boolean;
}

/** What a member may do, and where. */
export type Access = Omit<Caller, 'member_id' | 'name'>;

export function mayActAs({ role, also_approver }: Caller, roles: readonly Role[]): boolean {
  return roles.includes(role) || (also_approver === true && roles.includes('approver'));
}

/** The right to decide is given, reset and removed only by an owner, or with an admin's token that spans shops. */
export const mayGrantDeciding = ({ role, also_approver, shop_id, person_id }: Access): boolean =>
  role === 'admin' && (also_approver === true || (shop_id === null && !person_id));

/** Whether `admin` may make, change or remove this member. One who could grant the right to decide counts as having it. */
export function hasSayOver(admin: Access, member: Access): boolean {
  if (admin.role !== 'admin' || (admin.shop_id !== null && admin.shop_id !== member.shop_id)) return false;
  return mayGrantDeciding(admin) || !(member.role === 'approver' || mayGrantDeciding(member));
}

export const TokenInfo = z.object({
  id: z.string(),
  shop: z.string().nullable(),
  role: Role,
  name: z.string(),
  created_at: z.string(),
  revoked_at: z.string().nullable(),
  made_by: z.string().nullable().describe('The id of the person or the token that made it.'),
  is_local: z.boolean().describe("Kept in the data folder, for commands on the server's machine."),
});
export type TokenInfo = z.infer<typeof TokenInfo>;

export const LOCAL_FILE = 'local.json';

/** How commands find a running `serve` through its data folder. */
export const LocalServer = z.object({
  url: z.string(),
  temporal_address: z.string(),
  temporal_ui: z.string().nullable(),
  admin_token: z.string(),
  shops: z.record(z.string(), z.object({ agent_token: z.string(), approver_token: z.string() })),
});
export type LocalServer = z.infer<typeof LocalServer>;

/** A shop goes with everyone in it, so this takes an owner of every shop. */
export const mayRemoveShops = (admin: Access): boolean =>
  admin.shop_id === null && admin.role === 'admin' && mayGrantDeciding(admin);
