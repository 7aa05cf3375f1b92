import { z } from 'zod';
import { ElementState } from '../../domain/page-checks/verification.js';
import { createCover, type Obstacle } from './cover.js';
import { createFinder, type Located, type Steps } from './locate.js';
import { hasLongList } from './long-list.js';
import { Notes } from './notes.js';
import { hasMorePages } from './pager.js';
import { callInPage } from './script.js';
import { createTables, type Table } from './tables.js';
import { createVisibility } from './visibility.js';

/** One question to the page: what matches this locator? */
export interface Probe extends Steps {
  /** How much of the first match's text is wanted. */
  chars: number;
  /** Where no match is shown, `spellings` has the first hidden one's text. */
  orHidden?: true;
  /** By default, frames are searched only if the page around them has no match. */
  frames?: 'always' | 'never';
  /** What of the first match a person must be able to see: all of its text, any of it, or a text with this pattern. */
  inView?: 'all' | 'any' | { pattern: string };
}

const AnObstacle = z.enum(['covered', 'same_colour']) satisfies z.ZodType<Obstacle>;

const Found = z.object({
  shown: z.int(),
  hidden: z.int(),
  /** Of the first match that is shown, for a reader. */
  text: z.string(),
  /** The same, to be compared with a value. */
  spellings: z.array(z.string()),
  states: z.array(ElementState),
  busy: z.boolean(),
  obstacle: AnObstacle.optional(),
  /** Of a search for a row: whether a table with its columns was found. */
  hasTable: z.boolean().optional(),
  noColumn: z.string().optional(),
});
export type Found = z.output<typeof Found>;

/** Of one document. */
export const DocumentSnapshot = z.object({
  url: z.string(),
  title: z.string(),
  parsed: z.boolean(),
  invalidSelectors: z.array(z.string()),
  found: z.record(z.string(), Found),
  /** The address that each visible frame is meant to show. The elements are left in `visibleFrames`. */
  frames: z.array(z.string()),
  coveredFrames: z.array(z.boolean()),
  longList: z.boolean(),
  morePages: z.boolean(),
  animating: z.boolean(),
  /** Null for a document that a script has written over, which drops its listeners. */
  notes: Notes.nullable(),
});
export type DocumentSnapshot = z.output<typeof DocumentSnapshot>;

const TOOLS = [createVisibility, createTables, createFinder, createCover, hasLongList, hasMorePages] as const;

/** The script that answers all probes in one turn of the page's event loop, so from one state of it. */
export function snapshotScript(probes: Record<string, Probe>, frameTexts: string[]): string {
  return callInPage(takeSnapshot, probes, frameTexts, ...TOOLS);
}

/** Runs in the page. */
function takeSnapshot(
  probes: Record<string, Probe>,
  frameTexts: string[],
  ...[newVisibility, newTables, newFinder, newCover, seesLongList, seesMorePages]: typeof TOOLS
): DocumentSnapshot {
  const visibility = newVisibility(frameTexts);
  const { locate } = newFinder(visibility, newTables(visibility));
  const cover = newCover(visibility);

  function readStates(element: Element): ElementState[] {
    const disabled = element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;
    const states: ElementState[] = ['visible', disabled ? 'disabled' : 'enabled'];
    if (element.matches(':checked, [aria-checked=true]')) states.push('checked');
    else if (element.matches('option, [type=checkbox], [type=radio], [aria-checked=false]'))
      states.push('unchecked');
    return states;
  }

  function isBusy(element: Element): boolean {
    // Streamlit draws a page piece by piece, and says so only in an attribute of its own.
    const busy = '[aria-busy=true], [data-test-script-state]:not([data-test-script-state=notRunning])';
    return element.closest(busy) !== null || [...element.querySelectorAll(busy)].some(visibility.isShown);
  }

  function isValid(selector: string): boolean {
    try {
      document.createDocumentFragment().querySelector(selector);
      return true;
    } catch {
      return false;
    }
  }

  const invalidIn = ({ selector, cell }: Probe): string[] =>
    [selector, cell].filter((css) => css !== undefined).filter((css) => !isValid(css));

  /** The innermost elements that show a text. */
  function innermostShowing(pattern: RegExp, element: Element): Element[] {
    const shows = visibility
      .readSpellings(element, Infinity, 'dropped')
      .some((text) => pattern.test(text.replace(/\s+/g, ' ')));
    const children = shows
      ? [...visibility.drawnChildren(element)].filter((child) => child instanceof Element)
      : [];
    const inner = children.flatMap((child) => innermostShowing(pattern, child));
    return shows && inner.length === 0 ? [element] : inner;
  }

  /** Undefined if any of them can be seen. */
  function overEach(
    elements: Element[],
    over: (element: Element) => Obstacle | undefined,
  ): Obstacle | undefined {
    const [first] = elements;
    return first && elements.slice(0, 20).every(over) ? over(first) : undefined;
  }

  /** A mask often leaves the head in view, and a table that is loading may have no rows to cover. */
  function overTable({ element, rows }: Table): Obstacle | undefined {
    const area = element.getBoundingClientRect();
    const isOverTable = (sign: Element): boolean => {
      const { left, right, top, bottom } = sign.getBoundingClientRect();
      return left < area.right && right > area.left && top < area.bottom && bottom > area.top;
    };
    // A bar with a value, or a spinner in a cell, speaks of one record and not of the list.
    const isLoading = visibility
      .select(
        '[role=progressbar]:not([aria-valuenow], td *, [role=cell] *, [role=gridcell] *), [class*=skeleton i]',
      )
      .some((sign) => visibility.isShown(sign) && isOverTable(sign));
    if (isLoading) return 'covered';
    const shownRows = rows
      .flatMap(({ parts }) => parts)
      .filter((row) => visibility.textsIn(row, 1).length > 0);
    return overEach(shownRows.length > 0 ? shownRows : [element], cover.overAll);
  }

  function obstacleTo({ inView }: Probe, { shown: [first], tables = [] }: Located): Obstacle | undefined {
    if (!inView) return undefined;
    if (!first) return tables.map(overTable).find(Boolean);
    if (inView === 'any') return cover.overAll(first);
    return overEach(
      inView === 'all' ? [first] : innermostShowing(new RegExp(inView.pattern, 'u'), first),
      cover.overAny,
    );
  }

  function describe(probe: Probe, located: Located): Found {
    const { shown, hidden, tables, noColumn } = located;
    const [first] = shown;
    const read = (struck: 'marked' | 'dropped'): string[] =>
      first && probe.chars > 0 ? visibility.readSpellings(first, probe.chars, struck) : [];
    const marked = read('marked');
    const spellings = marked[0]?.includes('~~') ? read('dropped') : marked;
    if (probe.orHidden && !first && hidden[0])
      spellings.push((hidden[0].textContent ?? '').trim().slice(0, probe.chars));
    return {
      shown: shown.length,
      hidden: hidden.length,
      text: (marked[0] ?? '').replaceAll('\u200b', '').slice(0, probe.chars),
      spellings: spellings.map((text) => text.slice(0, 2 * probe.chars)),
      states: first ? readStates(first) : [],
      busy: first !== undefined && isBusy(first),
      obstacle: obstacleTo(probe, located),
      hasTable: tables && tables.length > 0,
      noColumn,
    };
  }

  /** A dialog that is fading in covers nothing yet. A spinner, which never ends, is not waited for. */
  function endsSoon({ effect, playState, timeline }: Animation): boolean {
    const SOON_MS = 2000;
    return (
      playState === 'running' &&
      timeline instanceof DocumentTimeline &&
      Number(effect?.getComputedTiming().endTime) <= SOON_MS
    );
  }

  function askForNotes(): Notes | null {
    let notes = null;
    const take = (event: Event): void => {
      if (event instanceof CustomEvent) notes = event.detail;
    };
    addEventListener('shipwatch:notes', take, { once: true });
    dispatchEvent(new Event('shipwatch:ask'));
    return notes;
  }

  // A lazy frame loads when a person scrolls to it, which a check never does.
  for (const frame of visibility.frames)
    if (frame.matches('[loading=lazy]')) frame.setAttribute('loading', 'eager');
  const located = Object.entries(probes).map(([key, probe]) => ({
    key,
    probe,
    ...locate(invalidIn(probe).length > 0 ? {} : probe),
  }));
  // Only now may the page be scrolled: rows and columns are told by where they are.
  const found = Object.fromEntries(
    located.map(({ key, probe, ...matches }) => [key, describe(probe, matches)]),
  );
  const coveredFrames = visibility.frames.map((frame) => cover.overAll(frame) !== undefined);
  cover.finish();
  Object.assign(globalThis, { visibleFrames: visibility.frames });
  return {
    url: location.href,
    title: document.title,
    parsed: document.readyState !== 'loading',
    found,
    coveredFrames,
    invalidSelectors: Object.values(probes).flatMap(invalidIn),
    frames: visibility.frames.map((frame) => String(Reflect.get(frame, 'src') ?? Reflect.get(frame, 'data'))),
    longList: seesLongList(visibility),
    animating: visibility.roots.some((root) => root.getAnimations().some(endsSoon)),
    morePages: seesMorePages(visibility),
    notes: askForNotes(),
  };
}
