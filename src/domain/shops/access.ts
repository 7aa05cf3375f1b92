import { z } from 'zod';

export const Role = z.enum(['agent', 'approver', 'admin']);
export type Role = z.infer<typeof Role>;

/** Whoever holds a live token. Only an admin's `shop_id` can be null, which spans every shop. */
export interface Caller {
  token_id: string;
  name: string;
  role: Role;
  shop_id: string | null;
  /** True for a person who is an admin and may also decide. Never for a token that is handed out. */
  also_approver?: boolean;
  /** True for the console session of a page check, which may only read. */
  read_only?: boolean;
}

export function mayActAs({ role, also_approver }: Caller, roles: readonly Role[]): boolean {
  return roles.includes(role) || (also_approver === true && roles.includes('approver'));
}

export const TokenInfo = z.object({
  id: z.string(),
  shop: z.string().nullable(),
  role: Role,
  name: z.string(),
  created_at: z.string(),
  revoked_at: z.string().nullable(),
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
