import { ShipwatchError } from '../../domain/common/errors.js';
import type { NotebookList, Source } from '../schemas.js';
import type { PageView } from './page-view.js';
import { type Selectors, saysAny } from './selectors.js';

/** `pending` may yet change, and its error is what to report if it never does. */
export type State<T> = { is: 'ready'; value: T } | { is: 'pending' | 'failed'; error: ShipwatchError };

export interface Site {
  baseUrl: string;
  selectors: Selectors;
}

export interface Contents {
  title: string;
  sources: Source[];
}

const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/;

/** Before the app starts, the page shows little more than the product's name. */
const MOST_SHELL_CHARS = 30;

export const pending = (error: ShipwatchError): State<never> => ({ is: 'pending', error });
export const failed = (error: ShipwatchError): State<never> => ({ is: 'failed', error });

export function notebookIdIn(url: string): string | undefined {
  return /\/notebook\/([^/]+)/.exec(new URL(url).pathname)?.[1];
}

/** Compares hosts, since the sign-in address holds the notebook's in its query. */
export function offSite(url: string, { baseUrl, selectors: { hosts } }: Site): State<never> | undefined {
  const { host } = new URL(url);
  if (hosts.sign_in.includes(host)) return failed(signedOut());
  if (host === new URL(baseUrl).host || hosts.app.includes(host)) return undefined;
  return pending(unrecognised(`the browser was sent to ${host}`));
}

function withoutElement(name: string, { bareText }: PageView, { selectors }: Site): State<never> {
  const isShell = bareText.length <= MOST_SHELL_CHARS || saysAny(selectors.phrases.progress, bareText);
  return pending(isShell ? stillLoading('the page is blank') : noSuchElement(name));
}

export function notebookState(view: PageView, notebookId: string, site: Site): State<Contents> {
  const { title, sources } = view;
  const { phrases } = site.selectors;
  const away = offSite(view.url, site);
  if (away) return away;
  if (view.busy) return pending(stillLoading('it still shows a spinner'));
  if (notebookIdIn(view.url) !== notebookId || saysAny(phrases.no_access, view.bareText)) {
    return failed(noAccess());
  }
  if (title === null && sources === null) return withoutElement('title', view, site);
  if (title === null) return pending(noSuchElement('title'));
  if (sources === null) return pending(noSuchElement('sources_panel'));
  if (sources.some((source) => source.state === 'ready' && source.title === '')) {
    return pending(noSuchElement('source_title'));
  }
  if (sources.length < view.statedSourceCount)
    return pending(stillLoading('it lists fewer sources than it counts'));
  // A loading notebook has no sources either, so an empty one must say so, or open the dialog that adds one.
  if (sources.length === 0 && !view.dialogOpen && !saysAny(phrases.no_sources, view.panelText)) {
    return pending(stillLoading('it shows neither a source nor a sign that there is none'));
  }
  if (title === '' && sources.length > 0) return pending(stillLoading('it shows no title'));
  return { is: 'ready', value: { title, sources } };
}

export function listState(view: PageView, site: Site): State<NotebookList['notebooks']> {
  const away = offSite(view.url, site);
  if (away) return away;
  if (view.busy) return pending(stillLoading('it still shows a spinner'));
  const notebooks = view.tiles.flatMap(({ id, title }) => {
    const notebook_id = UUID.exec(id)?.[0];
    return notebook_id ? [{ notebook_id, title }] : [];
  });
  if (notebooks.length < view.tiles.length) return pending(unrecognised('a notebook in the list has no id'));
  if (view.hasMoreTiles) return pending(unrecognised('it shows only some of the notebooks'));
  if (notebooks.length === 0 && !saysAny(site.selectors.phrases.no_notebooks, view.bareText)) {
    return withoutElement('notebook_tile', view, site);
  }
  return { is: 'ready', value: notebooks };
}

export const signedOut = (): ShipwatchError =>
  new ShipwatchError(
    'NOTEBOOK_SIGNED_OUT',
    'NotebookLM asks for a sign-in. A person must run `shipwatch notebook login` on the machine of the worker.',
  );

export const noAccess = (): ShipwatchError =>
  new ShipwatchError(
    'NOTEBOOK_NO_ACCESS',
    'The signed-in account cannot open this notebook. Check the id, or share the notebook with that account.',
  );

export const quotaReached = (): ShipwatchError =>
  new ShipwatchError(
    'NOTEBOOK_QUOTA_REACHED',
    'The account has used up its questions for today. Ask tomorrow, with a new request_id.',
  );

export const stillLoading = (what: string): ShipwatchError =>
  new ShipwatchError(
    'NOTEBOOK_LOADING',
    `NotebookLM did not finish loading: ${what}. Try again, or raise notebook.load_timeout.`,
  );

export const unrecognised = (what: string): ShipwatchError =>
  new ShipwatchError(
    'NOTEBOOK_LAYOUT_UNRECOGNISED',
    `NotebookLM's page is not as expected: ${what}. It may have changed: correct the selectors with the setting notebook.selectors.`,
  );

export const noSuchElement = (name: string): ShipwatchError => unrecognised(`no selector finds "${name}"`);

/** The message holds none of the text. */
export const extractionFailed = (why: string): ShipwatchError =>
  new ShipwatchError(
    'ANSWER_EXTRACTION_FAILED',
    `What was read may not be the answer, or not just it, so none of it is returned: ${why}. Read the answer in NotebookLM, and run \`shipwatch notebook health\`.`,
  );
