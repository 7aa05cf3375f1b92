import { setTimeout as sleep } from 'node:timers/promises';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { AddedSource, NewSource, Receipt, Source } from '../schemas.js';
import { type Journal, noteAndPress, refuseForGood, upholdRefusal } from './journal.js';
import {
  type Contents,
  failed,
  noSuchElement,
  notebookIdIn,
  notebookState,
  pending,
  type State,
} from './page-state.js';
import { inDialog, onPage, viewPage } from './page-view.js';
import {
  describeReading,
  dismissOtherDialogs,
  fill,
  openNotebook,
  optional,
  required,
  settle,
  type Tab,
} from './tab.js';
import { hearAdded, hearNotebook } from './wire/hear.js';
import { type Witnessed, wireRefusal } from './witnesses.js';

/** What tells the new source from the others. */
interface Sought {
  source: NewSource;
  /** The titles that were there before, since NotebookLM makes up the title of a URL or a text. */
  before: string[];
  /** The source that came back on the wire, if one did. */
  ours?: Extract<Receipt, { source_id: string }>;
}

const notConfirmed = (why: string): ShipwatchError =>
  new ShipwatchError(
    'SOURCE_NOT_CONFIRMED',
    `The source may have been added, but ${why}. It is not added twice: look at the notebook's sources before you use a new request_id.`,
  );

const refused = (why: string): ShipwatchError => new ShipwatchError('UPSTREAM_REFUSED', why);

export async function addSource(
  tab: Tab,
  notebookId: string,
  source: NewSource,
  journal: Journal<string[]>,
): Promise<AddedSource> {
  upholdRefusal(journal);
  const { sources } = await openNotebook(tab, notebookId);
  const before = journal.earlier ?? sources.map(({ title }) => title);
  if (!journal.earlier) {
    if (sources.some(({ state }) => state === 'processing')) {
      throw new ShipwatchError(
        'NOTEBOOK_LOADING',
        'Another source is still being processed, and could be mistaken for this one. Nothing was added. Try again.',
      );
    }
    await submit(tab, source, journal, before);
  }
  const deadline = Date.now() + tab.timings.source;
  const ours = await awaitArrival(tab, notebookId, { source, before }, journal);
  const { added, kept } = await confirmKept(tab, notebookId, { source, before, ours }, deadline);
  const isById = ours?.source_id === added.source_id;
  return {
    source_id: ours?.source_id ?? null,
    title: added.title,
    source_count: kept.sources.length,
    ...(isById
      ? describeReading(tab, kept.witnesses)
      : describeReading(tab, kept.witnesses.slice(0, 1), [NOT_BY_ID])),
  };
}

const NOT_BY_ID =
  'The source was not confirmed by its id, so one that a person added at that moment could be taken for it.';

/** Waits on the page that sent the source, since leaving it would break off an upload. */
async function awaitArrival(
  tab: Tab,
  notebookId: string,
  sought: Sought,
  journal: Journal<string[]>,
): Promise<Sought['ours']> {
  let ours = journal.receipt && 'source_id' in journal.receipt ? journal.receipt : undefined;
  await settle(
    tab,
    async () => {
      const reply = hearAdded(tab);
      if (reply.is === 'refused')
        await refuseForGood(journal, wireRefusal(reply.status, 'request', tab.selectors));
      if (reply.is === 'read' && !ours) {
        ours = { source_id: reply.value.source_id, title: reply.value.title };
        await journal.keep(ours);
      }
      const view = await tab.locator.read(viewPage, null);
      return view && { view, reply, wire: hearNotebook(tab, notebookId) };
    },
    ({ view, reply, wire }): State<Source> => {
      const landedIn = notebookIdIn(view.url);
      if (landedIn && landedIn !== notebookId) {
        return failed(
          refused(
            `NotebookLM moved to notebook ${landedIn}, and may have put the source there. Look at both.`,
          ),
        );
      }
      if (reply.is === 'open') return pending(notConfirmed('NotebookLM did not reply in time'));
      if (reply.is === 'read' && reply.value.state !== 'processing')
        return { is: 'ready', value: reply.value };
      const heard = wire.is === 'read' ? arrival({ ...sought, ours }, wire.value.sources) : undefined;
      if (heard && heard.is !== 'pending') return heard;
      // The page need not ask for its sources again, so the wire's list may be an old one.
      const page = notebookState(view, notebookId, tab);
      return page.is === 'ready' ? arrival({ ...sought, ours }, page.value.sources) : page;
    },
    { timeoutMs: tab.timings.source },
  );
  return ours;
}

/**
 * Opens the notebook afresh, since the page may have shown a row that was never kept.
 * That row may also have been a person's, so a source whose id came back is waited for.
 */
async function confirmKept(
  tab: Tab,
  notebookId: string,
  sought: Sought,
  deadline: number,
): Promise<{ added: Source; kept: Witnessed<Contents> }> {
  for (; ; await sleep(tab.timings.optional)) {
    const kept = await openNotebook(tab, notebookId);
    const state = arrival(sought, kept.sources);
    if (state.is === 'ready') return { added: state.value, kept };
    if (state.is === 'failed' || !sought.ours || Date.now() >= deadline) throw state.error;
  }
}

/** The new source among those that are listed now: by its id, or else as the one row that is new. */
export function arrival({ source, before, ours }: Sought, now: Source[]): State<Source> {
  if (ours && now.every(({ source_id }) => source_id !== null)) {
    return sourceState(now.find(({ source_id }) => source_id === ours.source_id));
  }
  const fresh = [...now];
  for (const title of before) {
    const index = fresh.findIndex((row) => row.title === title);
    // A renamed source would look new.
    if (index < 0) return pending(notConfirmed('other sources changed meanwhile'));
    fresh.splice(index, 1);
  }
  const stem = source.kind === 'file' ? source.name.replace(/\.[^.]*$/, '') : (ours?.title ?? '');
  const [row, ...others] = fresh.filter(
    ({ title, state }) => (state === 'failed' && !ours) || title.includes(stem),
  );
  return others.length > 0 ? pending(notConfirmed('several new sources appeared')) : sourceState(row);
}

function sourceState(row: Source | undefined): State<Source> {
  if (!row) return pending(notConfirmed('it did not appear in time'));
  if (row.state === 'processing') return pending(notConfirmed('it is still being processed'));
  if (row.state === 'ready') return { is: 'ready', value: row };
  return failed(refused('NotebookLM could not read the source. Remove its row there, and check the source.'));
}

export async function openDialog(tab: Tab): Promise<void> {
  await dismissOtherDialogs(tab);
  // An empty notebook opens it by itself, and the first press may only open the panel.
  if (await tab.locator.element(onPage, 'dialog')) return;
  for (let presses = 0; presses < 3; presses++) {
    await (await required(tab, onPage, 'add_source')).click();
    if (await optional(tab, onPage, 'dialog')) return;
  }
  throw noSuchElement('dialog');
}

async function submit(
  tab: Tab,
  source: NewSource,
  journal: Journal<string[]>,
  before: string[],
): Promise<void> {
  await openDialog(tab);
  const choice = await required(tab, inDialog, `choose_${source.kind}`);
  if (source.kind === 'file') {
    const [chooser] = await Promise.all([tab.page.waitForEvent('filechooser'), choice.click()]);
    await journal.note(before);
    // With no type given, Playwright takes it from the name.
    await chooser.setFiles({ name: source.name, mimeType: '', buffer: Buffer.from(source.base64, 'base64') });
    return;
  }
  await choice.click();
  // The dialog's first step has a search box, which a broad selector would find. Only the second has this button.
  const insert = await required(tab, inDialog, 'insert');
  await fill(
    await required(tab, inDialog, `${source.kind}_box`),
    source.kind === 'url' ? source.url : source.text,
  );
  await noteAndPress(insert, journal, before);
}
