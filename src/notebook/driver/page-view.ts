// Each function here runs in the page, so it may use nothing from outside its own body.
// biome-ignore-all lint/performance/useDomNodeTextContent: only what is shown counts, with its line breaks
import type { Finder } from '../../browser/layered-locator.js';
import type { Source } from '../schemas.js';
import type { ElementName } from './selectors.js';

export type Find = Finder<ElementName>;

/** One snapshot of the page, apart from its chat. */
export interface PageView {
  url: string;
  /** The document is unfinished, or shows a spinner that belongs to no single source, answer or dialog. */
  busy: boolean;
  /** What a page says that shows neither a notebook nor a list of them. */
  bareText: string;
  banners: string[];
  tiles: { id: string; title: string }[];
  /** The list folds some notebooks away. */
  hasMoreTiles: boolean;
  title: string | null;
  /** Null without a sources panel. */
  sources: Source[] | null;
  /** What the panel says while it lists no source. */
  panelText: string;
  statedSourceCount: number;
  dialogOpen: boolean;
}

export function viewPage(find: Find): PageView {
  const shownText = (element?: HTMLElement | null): string => element?.innerText.trim() ?? '';
  const panel = find.one('sources_panel');
  const rows = panel ? find.all('source', panel) : [];
  const failed = panel ? find.all('source_failed', panel) : [];
  const sources = rows.map((row): Source => {
    const title = shownText(find.one('source_title', row));
    if (failed.some((sign) => row.contains(sign))) return { source_id: null, title, state: 'failed' };
    return { source_id: null, title, state: find.all('loading', row).length > 0 ? 'processing' : 'ready' };
  });
  // The dialog that adds a source shows the source limit as a progress bar.
  const parts = [...rows, ...find.all('exchange'), ...find.all('any_dialog')];
  const spinners = find.all('loading').filter((sign) => !parts.some((part) => part.contains(sign)));
  const title = find.one('title');
  const tiles = find.all('notebook_tile').map((tile) => ({ id: tile.id, title: shownText(tile) }));
  const box = find.one('question_box');
  return {
    url: location.href,
    // A notebook that lists its sources has loaded, whatever else on the page is still being made.
    busy:
      document.readyState === 'loading' ||
      spinners.some((spinner) => rows.length === 0 || panel?.contains(spinner)),
    bareText: panel || box || tiles.length > 0 ? '' : shownText(document.body).slice(0, 2000),
    banners: [...find.all('banner').map(shownText), box?.getAttribute('placeholder') ?? ''],
    tiles,
    hasMoreTiles: find.all('more_notebooks').length > 0,
    title: title instanceof HTMLInputElement ? title.value.trim() : title ? shownText(title) : null,
    sources: panel ? sources : null,
    panelText: rows.length === 0 ? shownText(panel) : '',
    statedSourceCount: Number(/\d+/.exec(shownText(find.one('source_count')))?.[0] ?? 0),
    dialogOpen: find.one('dialog') !== undefined,
  };
}

/** Names with a run of digits are left out, since they may hold an id. */
export function viewClasses(): string[] {
  return [...document.querySelectorAll('body *')].map(({ localName, classList }) =>
    [localName, ...classList]
      .filter((name) => /^[\w-]+$/.test(name) && !/\d{3}|[\da-f]{8}/.test(name))
      .join('.'),
  );
}

export function onPage(find: Find, name: ElementName): Element | undefined {
  return find.one(name);
}

export function inDialog(find: Find, name: ElementName): Element | undefined {
  const dialog = find.one('dialog');
  return dialog && find.one(name, dialog);
}

export function isAnswering(find: Find): boolean {
  return find.all('stop').length > 0;
}

/** Such as an announcement. */
export function hasOtherDialog(find: Find): boolean {
  const own: Element | undefined = find.one('dialog');
  return find.all('any_dialog').some((dialog) => dialog !== own);
}

/** The button nearest to the question box. The search for sources has one that looks the same. */
export function sendButton(find: Find): Element | undefined {
  if (find.all('stop').length > 0) return undefined;
  const panel = find.one('sources_panel') ?? null;
  let around = find.one('question_box')?.parentElement;
  for (; around && !around.contains(panel); around = around.parentElement) {
    const button = find.one('send', around);
    if (button) return button;
  }
  return undefined;
}
