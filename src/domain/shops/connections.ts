import { z } from 'zod';

export const ConnectionUse = z.enum(['desk', 'source', 'mail', 'notice']);
export type ConnectionUse = z.infer<typeof ConnectionUse>;

/** One thing to fill in for a kind of connection. Its value is always given as text. */
export const ConnectionField = z.object({
  name: z.string(),
  type: z
    .enum(['text', 'secret', 'number', 'list', 'pairs'])
    .describe('A list has commas between its entries, and so do pairs, which are NAME=VALUE.'),
  required: z.boolean(),
  choices: z.array(z.string()).optional(),
  default: z.string().optional(),
});
export type ConnectionField = z.infer<typeof ConnectionField>;

/** A connection that was typed in the console, or sent to the API. */
export interface StoredConnection {
  name: string;
  use: ConnectionUse;
  kind: string;
  /** New at each save. */
  revision: string;
  values: Record<string, string>;
  /** The names of the secret fields that are filled. */
  secrets: string[];
  /** Their values, sealed, in base64. */
  sealed: string;
}
