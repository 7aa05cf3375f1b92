import type { Layer } from '../../browser/layered-locator.js';
import type { ErrorCode } from '../../domain/common/errors.js';
import { openDialog } from './add-source.js';
import { viewAnswers } from './chat-view.js';
import { readCitations } from './citations.js';
import { explain } from './explain.js';
import { inDialog, onPage, viewClasses } from './page-view.js';
import { listNotebooks, trySelectors } from './read.js';
import { openNotebook, required, type Tab } from './tab.js';
import type { Heard } from './wire/decode.js';
import { isList, openEnvelope, parseJson } from './wire/envelope.js';
import { hearKeptAnswer, hearList, hearNotebook } from './wire/hear.js';

/** Fit for a bug report: it has no cookie, id, title or text, and so no error's message either. */
export interface Probe {
  steps: Record<string, 'ok' | ErrorCode>;
  /** Null: not found, as is right for what shows only now and then. */
  elements: Record<string, Layer | null>;
  decoders: Record<keyof Tab['selectors']['calls'], Heard<unknown>['is'] | 'not_tried'>;
  /** The last reply to each of the page's calls. */
  replies: Record<string, { status: number; shapes: unknown[] }>;
  /** Each kind of element on the page, as `tag.class`. */
  classes: string[];
}

/** Kinds and states are numbered below this. A greater number may be a time, a size or an id. */
const MOST_CODE = 20;

/** Keeps where things stand and of what type they are. */
export function toShape(value: unknown): unknown {
  if (isList(value)) return value.map(toShape);
  const isCode = typeof value === 'number' && Number.isInteger(value) && Math.abs(value) < MOST_CODE;
  return value === null || typeof value === 'boolean' || isCode ? value : typeof value;
}

async function tryCitation(tab: Tab): Promise<void> {
  // An empty reference matches every question.
  const [first] = (await tab.locator.read(viewAnswers, '')) ?? [];
  await readCitations(tab, '', first?.content?.citations.slice(0, 1) ?? []);
}

/** Goes as far as the box, and puts nothing into it. */
async function tryDialog(tab: Tab, notebookId: string, kind: 'url' | 'text'): Promise<void> {
  await openNotebook(tab, notebookId, () => true);
  await openDialog(tab);
  await tab.locator.element(inDialog, 'choose_file');
  await (await required(tab, inDialog, `choose_${kind}`)).click();
  await required(tab, inDialog, 'insert');
  await required(tab, inDialog, `${kind}_box`);
}

/** Tries every selector and decoder that can be tried without asking, adding or changing anything. */
export async function probe(tab: Tab, notebookId: string | undefined): Promise<Probe> {
  const steps: Probe['steps'] = {};
  const replies: Probe['replies'] = {};
  const classes = new Set<string>();

  async function step<T>(name: string, work: () => Promise<T>): Promise<T | undefined> {
    steps[name] = 'ok';
    const result = await work().catch((error: unknown) => {
      steps[name] = explain(error).code;
      return undefined;
    });
    for (const call of tab.wire.calls().filter(({ state }) => state !== 'open')) {
      const shapes = openEnvelope(call, call.names).payloads.map(parseJson).map(toShape);
      replies[call.names.filter((each) => /^[a-z]\w*$/i.test(each)).join()] = { status: call.status, shapes };
    }
    for (const kind of (await tab.locator.read(viewClasses, null)) ?? []) classes.add(kind);
    return result;
  }

  const listed = await step('list', () =>
    listNotebooks(tab, { maySwitchView: false }).finally(() => tab.locator.element(onPage, 'grid_view')),
  );
  const decoders: Probe['decoders'] = {
    list: hearList(tab).is,
    notebook: 'not_tried',
    add: 'not_tried',
    answer: 'not_tried',
    history: 'not_tried',
  };
  const id = notebookId ?? listed?.notebooks[0]?.notebook_id;
  if (id) {
    await step('notebook', () => openNotebook(tab, id));
    decoders.notebook = hearNotebook(tab, id).is;
    await step('chat', () => trySelectors(tab));
    // An empty reference matches the newest question, and a chat with none was read too.
    const { is } = hearKeptAnswer(tab, '');
    decoders.history = is === 'missing' ? 'read' : is;
    await step('citation', () => tryCitation(tab));
    for (const kind of ['url', 'text'] as const) await step(`${kind}_dialog`, () => tryDialog(tab, id, kind));
  } else {
    steps.notebook = 'NOT_FOUND';
  }
  const unfound = Object.fromEntries(Object.keys(tab.selectors.elements).map((name) => [name, null]));
  return {
    steps,
    elements: { ...unfound, ...tab.locator.matched },
    decoders,
    replies,
    classes: [...classes].sort(),
  };
}
