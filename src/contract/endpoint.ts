import { z } from 'zod';
import { Language } from '../domain/common/text.js';
import type { Role } from '../domain/shops/access.js';
import { ShopId } from '../domain/shops/shop.js';

/** One thing that a caller may ask for. The API, OpenAPI, the client and the MCP tools are all made from these. */
export interface Endpoint {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** `{name}` takes that field of the input. The rest goes in the body, or in the query where there is none. */
  path: string;
  summary: string;
  roles: readonly Role[];
  input: z.ZodObject;
  output: z.ZodType;
  /** A POST that changes nothing. */
  readOnly?: true;
  /** The body is a file, so the input goes in the query. */
  upload?: true;
}

export const ANY_ROLE = ['agent', 'approver', 'admin'] as const;

export const isWrite = ({ method, readOnly }: Endpoint): boolean => method !== 'GET' && !readOnly;

export const hasJsonBody = ({ method, upload }: Endpoint): boolean =>
  (method === 'POST' || method === 'PATCH') && !upload;

export const PATH_FIELD = /\{(\w+)\}/g;

export const shopField = { shop: ShopId.optional().describe('Only for an admin token that spans shops.') };
export const langField = { lang: Language.optional() };

export const pageFields = {
  limit: z.int().min(1).max(100).default(20).describe('Page size.'),
  offset: z.int().min(0).optional(),
};

export const pageShape = {
  total: z.int(),
  next_offset: z.int().nullable().describe('Null on the last page.'),
};

export function nextOffset(offset: number, shown: number, total: number): number | null {
  return shown > 0 && offset + shown < total ? offset + shown : null;
}

/** The items of a first page, and of every page that its cursor leads to. */
export async function followCursor<T>(
  first: { items: T[]; next_cursor: string | null },
  fetchPage: (cursor: string) => Promise<typeof first>,
): Promise<T[]> {
  const items = [...first.items];
  for (let page = first; page.next_cursor !== null; ) {
    page = await fetchPage(page.next_cursor);
    items.push(...page.items);
  }
  return items;
}

/** An answer that is a file rather than JSON. */
export const Download = z.object({ name: z.string(), type: z.string(), bytes: z.instanceof(Uint8Array) });
export type Download = z.infer<typeof Download>;

export const sheetFields = {
  local_times: z
    .boolean()
    .optional()
    .describe(
      "In a CSV, write times on the shop's clock with no offset, which a spreadsheet reads as dates.",
    ),
};
