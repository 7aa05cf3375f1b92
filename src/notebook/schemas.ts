import { z } from 'zod';
import { type ErrorCode, isErrorCode } from '../domain/common/errors.js';
import { Citation } from '../domain/reports/guidance.js';

export const NotebookId = z.guid('Give the id that follows /notebook/ in its address').toLowerCase();

const Witness = z.enum(['page', 'wire']);
export type Witness = z.infer<typeof Witness>;

/** How the page was read. The defaults in this file are for results that 0.1.0 stored. */
const Reading = z.object({
  witnesses: z
    .array(Witness)
    .default(['page'])
    .describe('What vouches for the result: what the page shows, the replies that it received, or both.'),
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

const SourceId = z.string().nullable().default(null).describe('Null when only the page could be read.');

export const SourceState = z.enum(['ready', 'processing', 'failed']);

const Source = z.object({ source_id: SourceId, title: z.string(), state: SourceState });
export type Source = z.infer<typeof Source>;

export const Notebook = z.object({
  notebook_id: z.string(),
  title: z.string(),
  source_count: z.int(),
  sources: z.array(Source),
  ...Reading.shape,
});
export type Notebook = z.infer<typeof Notebook>;

/** Such as [1], [2, 3] and [4-6]. */
export const CITATION_MARK = /\[\d{1,3}(?:\s*[,–-]\s*\d{1,3})*\]/g;

/** The numbers that an answer's marks name. Brackets in code are no marks. */
export function markedNumbers(markdown: string): number[] {
  const marks = markdown.replace(/(`+)[^`]*\1/g, '').match(CITATION_MARK) ?? [];
  const numbers = marks
    .flatMap((mark) => mark.slice(1, -1).split(','))
    .flatMap((part) => {
      const [first = 0, last = first] = part.split(/[–-]/).map(Number);
      return Array.from({ length: Math.abs(last - first) + 1 }, (_, step) => Math.min(first, last) + step);
    });
  return [...new Set(numbers)];
}

export const Answer = z.object({
  answer: z.string().describe('Markdown, with citations as [1], [2, 3] or [4-6].'),
  citations: z.array(Citation.extend({ source_id: SourceId })),
  ...Reading.shape,
});
export type Answer = z.infer<typeof Answer>;

/** A file waits in the database until a worker adds it. */
export const MAX_SOURCE_BYTES = 20 * 2 ** 20;

export type NewSource =
  | { kind: 'url'; url: string }
  | { kind: 'text'; text: string }
  | { kind: 'file'; name: string; base64: string };

export const AddedSource = z.object({
  source_id: SourceId,
  title: z.string(),
  source_count: z.int(),
  ...Reading.shape,
});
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

/** What the wire said of a write: that it has no result, which source it made, or how far its answer streamed. */
const Receipt = z.union([
  z.object({ refused: z.custom<ErrorCode>(isErrorCode) }),
  z.object({ source_id: z.string(), title: z.string() }),
  z.object({ stream: z.enum(['begun', 'ended']) }),
]);
export type Receipt = z.infer<typeof Receipt>;

/** A question's reference, or the titles of the sources that were there before. */
const Sent = z.union([z.string(), z.array(z.string())]);

/** A request's note. It is stored bare until it has a receipt, as 0.1.0 stored it. */
export const StoredNote = z.union([
  z.object({ sent: Sent, receipt: Receipt }),
  Sent.nullable().transform((sent) => ({ sent: sent ?? undefined, receipt: undefined })),
]);

/** One round of a request. Workflow history holds only this key. */
export interface NotebookRound {
  id: string;
  round: number;
}
