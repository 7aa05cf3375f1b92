import { ShipwatchError } from '../../domain/common/errors.js';
import type { AddedSource, NewSource, Source } from '../schemas.js';
import { failed, noSuchElement, notebookIdIn, notebookState, pending, type State } from './page-state.js';
import { inDialog, onPage, viewPage } from './page-view.js';
import {
  fill,
  type Journal,
  noteAndPress,
  openNotebook,
  optional,
  readingOf,
  required,
  settle,
  type Tab,
} from './tab.js';

const notConfirmed = (why: string): ShipwatchError =>
  new ShipwatchError(
    'SOURCE_NOT_CONFIRMED',
    `The source may have been added, but ${why}. It is not added twice: look at the notebook's sources before you use a new request_id.`,
  );

const refused = (why: string): ShipwatchError => new ShipwatchError('UPSTREAM_REFUSED', why);

/** The journal holds the titles that were there before, since NotebookLM makes up the title of a URL or a text. */
export async function addSource(
  tab: Tab,
  notebookId: string,
  source: NewSource,
  journal: Journal<string[]>,
): Promise<AddedSource> {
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
  await settle(
    tab,
    () => tab.locator.read(viewPage, null),
    (view) => {
      const landedIn = notebookIdIn(view.url);
      if (landedIn && landedIn !== notebookId) {
        return failed(
          refused(
            `NotebookLM moved to notebook ${landedIn}, and may have put the source there. Look at both.`,
          ),
        );
      }
      const state = notebookState(view, notebookId, tab);
      return state.is === 'ready' ? arrival(before, state.value.sources, source) : state;
    },
    { timeoutMs: tab.timings.source },
  );
  // The page may show a row that the notebook never kept.
  const kept = (await openNotebook(tab, notebookId)).sources;
  const added = arrival(before, kept, source);
  if (added.is !== 'ready') throw added.error;
  return { title: added.value, source_count: kept.length, ...readingOf(tab) };
}

/** The title of the one source that is new. */
export function arrival(before: string[], now: Source[], source: NewSource): State<string> {
  const fresh = [...now];
  for (const title of before) {
    const index = fresh.findIndex((row) => row.title === title);
    // A renamed source would look new.
    if (index < 0) return pending(notConfirmed('other sources changed meanwhile'));
    fresh.splice(index, 1);
  }
  const stem = source.kind === 'file' ? source.name.replace(/\.[^.]*$/, '') : '';
  const [row, ...others] = fresh.filter(({ title, state }) => state === 'failed' || title.includes(stem));
  if (!row) return pending(notConfirmed('it did not appear in time'));
  if (others.length > 0) return pending(notConfirmed('several new sources appeared'));
  if (row.state === 'processing') return pending(notConfirmed('it is still being processed'));
  if (row.state === 'ready') return { is: 'ready', value: row.title };
  return failed(refused('NotebookLM could not read the source. Remove its row there, and check the source.'));
}

async function openDialog(tab: Tab): Promise<void> {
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
