import { ShipwatchError } from '../../domain/common/errors.js';
import type { Notebook, NotebookHealth, NotebookList } from '../schemas.js';
import { showsQuotaBanner } from './ask.js';
import { viewAnswers } from './chat-view.js';
import { listState, quotaReached } from './page-state.js';
import { onPage, sendButton, viewPage } from './page-view.js';
import { openNotebook, readingOf, required, settle, type Tab, visit } from './tab.js';

export async function getNotebook(tab: Tab, notebookId: string): Promise<Notebook> {
  const { title, sources } = await openNotebook(tab, notebookId);
  return { notebook_id: notebookId, title, source_count: sources.length, sources, ...readingOf(tab) };
}

export async function listNotebooks(tab: Tab): Promise<NotebookList> {
  await visit(tab, '/');
  let switched = false;
  const notebooks = await settle(
    tab,
    async () => {
      const view = await tab.locator.read(viewPage, null);
      // Only the grid shows notebooks' ids.
      if (!switched && view?.tiles.length === 0 && !view.busy) {
        const grid = await tab.locator.element(onPage, 'grid_view');
        await grid?.click();
        switched = grid !== undefined;
      }
      return view;
    },
    (view) => listState(view, tab),
  );
  return { notebooks, ...readingOf(tab) };
}

/** Opens the real page, since a cookie may have expired, and tries the selectors on a notebook. It asks nothing. */
export async function checkHealth(tab: Tab, notebookId?: string): Promise<NotebookHealth> {
  let notebook_id = notebookId ?? null;
  try {
    notebook_id ??= (await listNotebooks(tab)).notebooks[0]?.notebook_id ?? null;
    const warnings = notebook_id
      ? await trySelectors(tab, notebook_id)
      : ['There is no notebook to try the selectors on.'];
    return { healthy: true, problem: null, notebook_id, ...readingOf(tab, warnings) };
  } catch (error) {
    if (!(error instanceof ShipwatchError)) throw error;
    return {
      healthy: false,
      problem: { code: error.code, detail: error.message },
      notebook_id,
      ...readingOf(tab),
    };
  }
}

async function trySelectors(tab: Tab, notebookId: string): Promise<string[]> {
  await openNotebook(tab, notebookId);
  if (await showsQuotaBanner(tab)) throw quotaReached();
  await required(tab, onPage, 'question_box');
  await required(tab, sendButton, 'send');
  // An empty reference matches every question.
  const answers = await tab.locator.read(viewAnswers, '');
  return answers?.some(({ finished, content }) => finished && content)
    ? []
    : ['No finished answer was found in the chat, so the selectors for answers are unproven.'];
}
