// Which of the page's calls speak of what is wanted.
import type { NotebookList } from '../../schemas.js';
import type { Contents } from '../page-state.js';
import {
  decodeAdded,
  decodeAnswer,
  decodeHistory,
  decodeList,
  decodeNotebook,
  decodeQuestion,
  type Heard,
  type Layout,
  type WireAnswer,
  type WireSource,
} from './decode.js';
import type { Call } from './envelope.js';
import type { Wire } from './listen.js';

interface Listener {
  wire: Wire;
  selectors: Layout;
}

function findCalls({ wire, selectors }: Listener, kind: keyof Layout['calls']): Call[] {
  return wire.calls().filter(({ names }) => names.some((name) => selectors.calls[kind].includes(name)));
}

/** The page may ask for its notebooks in parts. */
export function hearList(listener: Listener): Heard<NotebookList['notebooks']> {
  const latest = new Map(findCalls(listener, 'list').map((call) => [call.request, call]));
  const notebooks = new Map<string, NotebookList['notebooks'][number]>();
  for (const call of latest.values()) {
    const part = decodeList(call, listener.selectors);
    if (part.is !== 'read') return part;
    for (const notebook of part.value) notebooks.set(notebook.notebook_id, notebook);
  }
  return latest.size > 0 ? { is: 'read', value: [...notebooks.values()] } : { is: 'unheard' };
}

/** The page asks again and again, so the last reply that has ended stands until the next has. */
export function hearNotebook(listener: Listener, notebookId: string): Heard<Contents> {
  const calls = findCalls(listener, 'notebook').filter(({ request }) => request.includes(notebookId));
  const call = calls.findLast(({ state }) => state === 'ended') ?? calls.at(-1);
  if (!call) return { is: 'unheard' };
  const heard = decodeNotebook(call, listener.selectors);
  return heard.is === 'read' && heard.value.notebook_id !== notebookId ? { is: 'unreadable' } : heard;
}

/** Only the driver uses this tab, so a source that it sends is the driver's. */
export function hearAdded(listener: Listener): Heard<WireSource> {
  const call = findCalls(listener, 'add').at(-1);
  return call ? decodeAdded(call, listener.selectors) : { is: 'unheard' };
}

/** A stream is long, and is looked at many times a second. */
const answers = new WeakMap<Call, Heard<WireAnswer>>();

/** A request also holds earlier questions, so the reference must be in the one that it asks. */
export function hearAnswer(listener: Listener, reference: string): Heard<WireAnswer> {
  const { selectors } = listener;
  const call = findCalls(listener, 'answer').findLast((each) =>
    decodeQuestion(each, selectors)?.includes(reference),
  );
  if (!call) return { is: 'unheard' };
  const heard = answers.get(call) ?? decodeAnswer(call, selectors);
  answers.set(call, heard);
  return heard;
}

/** `missing`: the history was read, and holds no answer to the question. */
export type HeardAnswer = Heard<WireAnswer> | { is: 'missing' };

/** The page asks for the history as it opens a notebook, and for older parts as it is scrolled. */
export function hearKeptAnswer(listener: Listener, reference: string): HeardAnswer {
  const parts = findCalls(listener, 'history').map((call) => decodeHistory(call, listener.selectors));
  const exchanges = parts.flatMap((part) => (part.is === 'read' ? part.value : []));
  const answer = exchanges.find(({ question }) => question.includes(reference))?.answer;
  if (answer) return answer;
  if (parts.length === 0) return { is: 'unheard' };
  if (parts.some(({ is }) => is === 'open')) return { is: 'open' };
  // A history that was refused or cut says nothing of the question.
  return { is: parts.every(({ is }) => is === 'read') ? 'missing' : 'unreadable' };
}
