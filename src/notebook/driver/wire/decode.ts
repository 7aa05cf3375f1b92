// Pure. Whatever is not exactly where and what it should be makes the whole reply unreadable: nothing is guessed.
import { z } from 'zod';
import { markedNumbers, type NotebookList, type Source, SourceState } from '../../schemas.js';
import type { Contents } from '../page-state.js';
import type { Selectors } from '../selectors.js';
import { at, type Call, isList, openEnvelope, parseJson } from './envelope.js';

export type Layout = Pick<Selectors, 'calls' | 'positions' | 'codes'>;

/** What the wire says. `cut`: the reply ended before it was whole. */
export type Heard<T> =
  | { is: 'read'; value: T }
  | { is: 'refused'; status: number | null }
  | { is: 'unheard' | 'open' | 'cut' | 'unreadable' };

export type WireSource = Source & { source_id: string };

export interface WireAnswer {
  markdown: string;
  citations: { number: number; source_id: string; passage: string | null }[];
}

/** One question of a chat's history. `answer` is null while none is kept for it. */
export interface Exchange {
  question: string;
  answer: Heard<WireAnswer> | null;
}

const Id = z.guid();
const SourceRow = z.object({ source_id: Id, title: z.string(), state: SourceState });
const NotebookRow = z.object({ notebook_id: Id, title: z.string() });
const CitationRow = z.object({ number: z.int(), source_id: Id, passage: z.string().nullable() });

const read = <T>(value: T | undefined): Heard<T> =>
  value === undefined ? { is: 'unreadable' } : { is: 'read', value };

/** The wire writes an empty list as null. */
function rowsAt(value: unknown, position: number[]): unknown[] | undefined {
  const rows = at(value, position) ?? [];
  return isList(rows) ? rows : undefined;
}

const holdsNothing = (value: unknown): boolean =>
  isList(value) ? value.every(holdsNothing) : value === null;

function decodeOne<T>(call: Call, names: string[], decode: (payload: unknown) => T | undefined): Heard<T> {
  const { payloads, refusal, isCut } = openEnvelope(call, names);
  if (payloads.length === 1) return read(decode(parseJson(payloads[0])));
  if (refusal) return { is: 'refused', ...refusal };
  if (call.state === 'open') return { is: 'open' };
  return { is: isCut ? 'cut' : 'unreadable' };
}

function decodeSourceRow(
  row: unknown,
  { positions, codes }: Layout,
  unstated?: Source['state'],
): WireSource | undefined {
  const code = at(row, positions.source_state);
  return SourceRow.safeParse({
    source_id: at(row, positions.source_id),
    title: at(row, positions.source_title),
    state:
      SourceState.options.find((state) => codes[`source_${state}`].some((known) => known === code)) ??
      unstated,
  }).data;
}

function decodeNotebookRow(row: unknown, { positions }: Layout): z.infer<typeof NotebookRow> | undefined {
  return NotebookRow.safeParse({
    notebook_id: at(row, positions.notebook_id),
    title: at(row, positions.notebook_title),
  }).data;
}

export function decodeList(call: Call, layout: Layout): Heard<NotebookList['notebooks']> {
  return decodeOne(call, layout.calls.list, (payload) => {
    const notebooks = rowsAt(payload, layout.positions.notebooks)?.map((row) =>
      decodeNotebookRow(row, layout),
    );
    // A list that has moved would look like an account with no notebooks.
    if (notebooks?.length === 0 && !holdsNothing(payload)) return undefined;
    return notebooks?.every((notebook) => notebook !== undefined) ? notebooks : undefined;
  });
}

export function decodeNotebook(call: Call, layout: Layout): Heard<Contents & { notebook_id: string }> {
  return decodeOne(call, layout.calls.notebook, (payload) => {
    const row = at(payload, layout.positions.notebook);
    const notebook = decodeNotebookRow(row, layout);
    const sources = rowsAt(row, layout.positions.notebook_sources)?.map((each) =>
      decodeSourceRow(each, layout),
    );
    if (!notebook || !sources?.every((source) => source !== undefined)) return undefined;
    // Sources that have moved would look like an empty notebook.
    const haveMoved =
      sources.length === 0 && isList(row) && row.some((part) => decodeSourceRow(at(part, [0]), layout));
    return haveMoved ? undefined : { ...notebook, sources };
  });
}

/** A file has no state until it has been uploaded. */
export function decodeAdded(call: Call, layout: Layout): Heard<WireSource> {
  return decodeOne(call, layout.calls.add, (payload) =>
    decodeSourceRow(at(payload, layout.positions.added_source), layout, 'processing'),
  );
}

export function decodeQuestion({ request }: Call, { positions }: Layout): string | undefined {
  return z.string().safeParse(at(parseJson(at(parseJson(request), [1])), positions.question)).data;
}

/** A passage is a tree of blocks. Its leaves are runs of text, `[start, end, [text, style]]`. */
function passageText(node: unknown): string {
  if (!isList(node)) return '';
  const runs = node.map((run) => at(run, [2, 0]));
  if (runs.some((run) => typeof run === 'string'))
    return runs.filter((run) => typeof run === 'string').join('');
  return node.map(passageText).filter(Boolean).join('\n');
}

function decodeFrame(frame: unknown, { positions, codes }: Layout): WireAnswer | undefined {
  const markdown = at(frame, positions.frame_text);
  const isAnswer = codes.answer.some((kind) => kind === at(frame, positions.frame_kind));
  const citations = CitationRow.array().safeParse(
    rowsAt(frame, positions.frame_citations)?.map((row, index) => ({
      number: index + 1,
      source_id: at(row, positions.citation_source_id),
      passage: passageText(at(row, positions.citation_passage)).trim() || null,
    })),
  ).data;
  if (!isAnswer || typeof markdown !== 'string' || markdown.trim() === '' || !citations) return undefined;
  // Citations that have moved would look like none.
  return citations.length === 0 && markedNumbers(markdown).includes(1) ? undefined : { markdown, citations };
}

/** Each frame holds the whole text so far, so only the last counts, and only if it says that it is final. */
export function decodeAnswer(call: Call, layout: Layout): Heard<WireAnswer> {
  const { calls, positions, codes } = layout;
  const { payloads, refusal, isCut, isStrange } = openEnvelope(call, calls.answer);
  const frame = parseJson(payloads.findLast((json) => json !== '[]'));
  const isFinal = at(frame, positions.frame_is_final);
  if (isFinal === true) {
    const isReasoning = codes.reasoning.some((kind) => kind === at(frame, positions.frame_kind));
    return isReasoning ? { is: 'cut' } : read(decodeFrame(frame, layout));
  }
  if (refusal) return { is: 'refused', ...refusal };
  if (call.state === 'open') return { is: 'open' };
  if (isCut) return { is: 'cut' };
  if (isStrange) return { is: 'unreadable' };
  // A used-up quota is reported to come as a whole reply with no frame in it.
  if (payloads.length === 0) return { is: 'refused', status: null };
  return { is: isFinal === false ? 'cut' : 'unreadable' };
}

/** Newest first. Each answer is read by itself, so that a strange old one does not hide the others. */
export function decodeHistory(call: Call, layout: Layout): Heard<Exchange[]> {
  const { calls, positions, codes } = layout;
  const hasRole = (turn: unknown, role: 'asked' | 'answered'): boolean =>
    codes[role].some((code) => code === at(turn, positions.turn_role));
  return decodeOne(call, calls.history, (payload) => {
    const turns = rowsAt(payload, positions.turns);
    // A history that has moved would look like an empty chat.
    if (!turns || (turns.length === 0 && !holdsNothing(payload))) return undefined;
    const exchanges: Exchange[] = [];
    for (const [place, turn] of turns.entries()) {
      if (hasRole(turn, 'answered')) continue;
      const question = at(turn, positions.turn_question);
      if (!hasRole(turn, 'asked') || typeof question !== 'string') return undefined;
      const next = turns[place - 1];
      const frame = at(next, positions.turn_answer);
      exchanges.push({
        question,
        answer: hasRole(next, 'answered') ? read(decodeFrame(frame, layout)) : null,
      });
    }
    return exchanges;
  });
}
