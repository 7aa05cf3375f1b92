import { z } from 'zod';
import { Citation } from '../domain/reports/guidance.js';

export const NotebookId = z.guid('Give the id that follows /notebook/ in its address').toLowerCase();

/** How the page was read. */
const Reading = z.object({
  matched: z
    .record(z.string(), z.enum(['exact', 'broad']))
    .describe('The selector layer that found each element.'),
  warnings: z.array(z.string()),
});
export type Reading = z.infer<typeof Reading>;

export const NotebookList = z.object({
  notebooks: z.array(z.object({ notebook_id: z.string(), title: z.string() })),
  ...Reading.shape,
});
export type NotebookList = z.infer<typeof NotebookList>;

const Source = z.object({ title: z.string(), state: z.enum(['ready', 'processing', 'failed']) });
export type Source = z.infer<typeof Source>;

export const Notebook = z.object({
  notebook_id: z.string(),
  title: z.string(),
  source_count: z.int(),
  sources: z.array(Source),
  ...Reading.shape,
});
export type Notebook = z.infer<typeof Notebook>;

export const Answer = z.object({
  answer: z.string().describe('Markdown, with citations as [1].'),
  citations: z.array(Citation),
  ...Reading.shape,
});
export type Answer = z.infer<typeof Answer>;

/** A file waits in the database until a worker adds it. */
export const MAX_SOURCE_BYTES = 20 * 2 ** 20;

export type NewSource =
  | { kind: 'url'; url: string }
  | { kind: 'text'; text: string }
  | { kind: 'file'; name: string; base64: string };

export const AddedSource = z.object({ title: z.string(), source_count: z.int(), ...Reading.shape });
export type AddedSource = z.infer<typeof AddedSource>;

export const NotebookHealth = z.object({
  healthy: z.boolean(),
  problem: z.object({ code: z.string(), detail: z.string() }).nullable(),
  notebook_id: z.string().nullable().describe('The notebook on which the selectors were tried.'),
  ...Reading.shape,
});
export type NotebookHealth = z.infer<typeof NotebookHealth>;

/** One operation, as it is stored. */
export type NotebookJob =
  | { kind: 'health'; notebook_id?: string }
  | { kind: 'list' }
  | { kind: 'get'; notebook_id: string }
  | { kind: 'add'; notebook_id: string; source: NewSource }
  | { kind: 'ask'; notebook_id: string; question: string };

/** One round of a request. Workflow history holds only this key. */
export interface NotebookRound {
  id: string;
  round: number;
}
