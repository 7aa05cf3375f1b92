import { z } from 'zod';
import { ElementState } from '../../domain/page-checks/verification.js';
import { createFinder, type Steps } from './locate.js';
import { hasLongList } from './long-list.js';
import { Notes } from './notes.js';
import { callInPage } from './script.js';
import { createSight } from './sight.js';

/** One question to the page: what matches this locator? */
export interface Probe extends Steps {
  /** How much of the first match's text is wanted. */
  chars: number;
  /** By default, frames are searched only if the page around them has no match. */
  frames?: 'always' | 'never';
}

const Found = z.object({
  shown: z.int(),
  hidden: z.int(),
  /** Of the first match that is shown. */
  text: z.string(),
  spellings: z.array(z.string()),
  states: z.array(ElementState),
  busy: z.boolean(),
  noColumn: z.string().optional(),
});
export type Found = z.output<typeof Found>;

/** Of one document. */
export const Snapshot = z.object({
  url: z.string(),
  title: z.string(),
  parsed: z.boolean(),
  invalidSelectors: z.array(z.string()),
  found: z.record(z.string(), Found),
  /** The address that each visible frame is meant to show. The elements are left in `visibleFrames`. */
  frames: z.array(z.string()),
  longList: z.boolean(),
  /** Null for a document that a script has written over, which drops its listeners. */
  notes: Notes.nullable(),
});
export type Snapshot = z.output<typeof Snapshot>;

const TOOLS = [createSight, createFinder, hasLongList] as const;

/** The script that answers all probes in one turn of the page's event loop, so from one state of it. */
export function snapshotScript(probes: Record<string, Probe>, frameTexts: string[]): string {
  return callInPage(takeSnapshot, probes, frameTexts, ...TOOLS);
}

/** Runs in the page. */
function takeSnapshot(
  probes: Record<string, Probe>,
  frameTexts: string[],
  ...[sightOf, finderOf, seesLongList]: typeof TOOLS
): Snapshot {
  const sight = sightOf(frameTexts);
  const { locate } = finderOf(sight);

  function statesOf(element: Element): ElementState[] {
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
    return element.closest(busy) !== null || [...element.querySelectorAll(busy)].some(sight.isShown);
  }

  function isValid(selector = '*'): boolean {
    try {
      document.createDocumentFragment().querySelector(selector);
      return true;
    } catch {
      return false;
    }
  }

  function find(probe: Probe): Found {
    const { shown, hidden, noColumn } = locate(isValid(probe.selector) ? probe : {});
    const [first] = shown;
    const spellings = first && probe.chars > 0 ? sight.spellingsOf(first, probe.chars) : [];
    return {
      shown: shown.length,
      hidden: hidden.length,
      text: (spellings[0] ?? '').replaceAll('\u200b', '').slice(0, probe.chars),
      spellings: spellings.map((text) => text.slice(0, 2 * probe.chars)),
      states: first ? statesOf(first) : [],
      busy: first !== undefined && isBusy(first),
      noColumn,
    };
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
  for (const frame of sight.frames)
    if (frame.matches('[loading=lazy]')) frame.setAttribute('loading', 'eager');
  Object.assign(globalThis, { visibleFrames: sight.frames });
  return {
    url: location.href,
    title: document.title,
    parsed: document.readyState !== 'loading',
    found: Object.fromEntries(Object.entries(probes).map(([key, probe]) => [key, find(probe)])),
    invalidSelectors: Object.values(probes).flatMap(({ selector }) =>
      isValid(selector) ? [] : (selector ?? []),
    ),
    frames: sight.frames.map((frame) => String(Reflect.get(frame, 'src') ?? Reflect.get(frame, 'data'))),
    longList: seesLongList(sight),
    notes: askForNotes(),
  };
}
