import type { ElementHandle } from 'playwright';
import { poll } from '../../browser/poll.js';
import type { Citation } from '../../domain/reports/guidance.js';
import { citationButton, scrollChat, viewPassage } from './chat-view.js';
import type { Tab } from './tab.js';

type Marker = Omit<Citation, 'passage'>;
type Shown = ReturnType<typeof viewPassage>;

/** A way to a passage. Null: the page showed none. Undefined: the page did not react. */
type Way = (tab: Tab, reference: string, marker: Marker) => Promise<string | null | undefined>;

const MOST_FOLDED_GROUPS = 100;

/** Hovers over a marker, or clicks it. Late history may push it off the screen, or redraw it, at any moment. */
async function touch(tab: Tab, action: 'hover' | 'click', reference: string, number: number): Promise<void> {
  const { locator, timings } = tab;
  await poll(
    async () => {
      const marker = await locator.element(citationButton, { reference, number });
      if (marker) return use(marker, action);
      await locator.read(scrollChat, null);
      return undefined;
    },
    { timeoutMs: timings.load, intervalMs: timings.check },
  );
}

/** Gives `undefined` if the page redrew the element before it could be used. */
async function use(element: ElementHandle, action: 'hover' | 'click'): Promise<true | undefined> {
  try {
    await element[action]();
    return true;
  } catch (error) {
    if (await element.evaluate((node) => node.isConnected)) throw error;
    return undefined;
  }
}

/** Gives whether the answer had citations folded away. */
export async function unfoldCitations(tab: Tab, reference: string): Promise<boolean> {
  for (let opened = 0; opened < MOST_FOLDED_GROUPS; opened++) {
    const button = await tab.locator.element(citationButton, { reference });
    if (!button) return opened > 0;
    await use(button, 'click');
  }
  return true;
}

/** Waits briefly until the page shows what is wanted, and the same on two snapshots in a row. */
function shown({ locator, timings }: Tab, isWanted: (view: Shown) => boolean): Promise<Shown | undefined> {
  let before = '';
  return poll(
    async () => {
      const view = await locator.read(viewPassage, null);
      const isSame = JSON.stringify(view) === before;
      before = JSON.stringify(view);
      return view && isSame && isWanted(view) ? view : undefined;
    },
    { timeoutMs: timings.optional, intervalMs: timings.check / 4 },
  );
}

const byHovering: Way = async (tab, reference, { number, source }) => {
  // There is one tooltip for all markers, so the last one's must be gone first.
  await tab.page.mouse.move(0, 0);
  if (!(await shown(tab, (view) => view.source === undefined && view.tooltip === undefined)))
    return undefined;
  await touch(tab, 'hover', reference, number);
  const isOwn = (view: Shown): boolean => view.source?.includes(source) ?? false;
  const view =
    (await shown(tab, (seen) => isOwn(seen) && Boolean(seen.tooltip))) ??
    (await tab.locator.read(viewPassage, null));
  return view && isOwn(view) ? view.tooltip || null : undefined;
};

const byClicking: Way = async (tab, reference, { number }) => {
  const before = await tab.locator.read(viewPassage, null);
  await touch(tab, 'click', reference, number);
  return (await shown(tab, ({ highlight }) => highlight !== '' && highlight !== before?.highlight))
    ?.highlight;
};

/** A passage that cannot be read is null. It is never guessed. */
export async function readCitations(tab: Tab, reference: string, markers: Marker[]): Promise<Citation[]> {
  const unique = new Map(markers.map((marker) => [marker.number, marker]));
  const citations = [...unique.values()].map((marker): Citation => ({ ...marker, passage: null }));
  for (const way of [byHovering, byClicking]) {
    for (const citation of citations.filter(({ passage }) => passage === null)) {
      const passage = await way(tab, reference, citation);
      // A late reaction would be taken for the next marker's, so this way is given up.
      if (passage === undefined) break;
      if (passage !== citation.source) citation.passage = passage;
    }
  }
  return citations.sort((a, b) => a.number - b.number);
}
