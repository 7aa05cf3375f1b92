import { ShipwatchError } from '../../domain/common/errors.js';
import type { Notebook, NotebookHealth, NotebookList } from '../schemas.js';
import { untilIdle } from './ask.js';
import { showsQuotaBanner } from './await-answer.js';
import { viewAnswers } from './chat-view.js';
import { listState, quotaReached } from './page-state.js';
import { onPage, sendButton, viewPage } from './page-view.js';
import { describeReading, openNotebook, required, settle, type Tab, visit } from './tab.js';
import { hearList } from './wire/hear.js';
import { isSameList, weighListing } from './witnesses.js';

export async function getNotebook(tab: Tab, notebookId: string): Promise<Notebook> {
  const { title, sources, witnesses } = await openNotebook(tab, notebookId);
  return {
    notebook_id: notebookId,
    title,
    source_count: sources.length,
    sources,
    ...describeReading(tab, witnesses),
  };
}

const SWITCHED = 'The account was switched to grid view, the only one that shows ids.';

export async function listNotebooks(tab: Tab, { maySwitchView = true } = {}): Promise<NotebookList> {
  await visit(tab, '/');
  let needsGrid = false;
  let switched = false;
  const { listing, witnesses } = await settle(
    tab,
    async () => {
      const grid = needsGrid && !switched && (await tab.locator.element(onPage, 'grid_view'));
      if (grid) {
        await grid.click();
        switched = true;
      }
      const view = await tab.locator.read(viewPage, null);
      return view && { view, wire: hearList(tab) };
    },
    ({ view, wire }, { isStill }) => {
      // Without the wire, only the grid shows notebooks' ids.
      const isWireOut = wire.is === 'unreadable' || (isStill && ['unheard', 'cut'].includes(wire.is));
      needsGrid = maySwitchView && isWireOut && view.tiles.length === 0 && !view.busy;
      return weighListing({ wire, page: listState(view, tab), isStill }, isSameList, tab.selectors);
    },
  );
  return { notebooks: listing, ...describeReading(tab, witnesses, switched ? [SWITCHED] : []) };
}

/** Opens the real page, since a cookie may have expired, and tries the selectors on a notebook. It asks nothing. */
export async function checkHealth(tab: Tab, notebookId?: string): Promise<NotebookHealth> {
  let notebook_id = notebookId ?? null;
  try {
    const list = notebook_id ? undefined : await listNotebooks(tab);
    notebook_id ??= list?.notebooks[0]?.notebook_id ?? null;
    const reading = notebook_id
      ? describeReading(tab, (await openNotebook(tab, notebook_id)).witnesses, await trySelectors(tab))
      : describeReading(tab, list?.witnesses ?? [], ['There is no notebook to try the selectors on.']);
    if (list?.warnings.includes(SWITCHED)) reading.warnings.push(SWITCHED);
    return { healthy: true, problem: null, notebook_id, ...reading };
  } catch (error) {
    if (!(error instanceof ShipwatchError)) throw error;
    return {
      healthy: false,
      problem: { code: error.code, detail: error.message },
      notebook_id,
      ...describeReading(tab, []),
    };
  }
}

/** On the open notebook. Gives warnings. */
export async function trySelectors(tab: Tab): Promise<string[]> {
  if (await showsQuotaBanner(tab)) throw quotaReached();
  await untilIdle(tab);
  await required(tab, onPage, 'question_box');
  await required(tab, sendButton, 'send');
  // An empty reference matches every question.
  const answers = await tab.locator.read(viewAnswers, '');
  return answers?.some(({ finished, content }) => finished && content)
    ? []
    : ['No finished answer was found in the chat, so the selectors for answers are unproven.'];
}
