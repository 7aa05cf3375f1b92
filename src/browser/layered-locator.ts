import type { ElementHandle, Page } from 'playwright';
import { z } from 'zod';

/** CSS, or CSS with the whole text of the element or of one within it, such as an icon's ligature. */
const Selector = z.union([
  z.string().transform((css): { css: string; text?: string } => ({ css })),
  z.strictObject({ css: z.string(), text: z.string() }),
]);

/** The ways to find one element, tried in order. */
export const Layers = z.strictObject({ exact: z.array(Selector), broad: z.array(Selector).default([]) });
export type Layers = z.output<typeof Layers>;
export type Layer = keyof Layers;

/** What a function that runs in the page finds elements with. Hidden elements never match. */
export interface Finder<Name extends string> {
  /** The matches of the first selector that has any. A match inside another is left out. */
  all(name: Name, within?: ParentNode): HTMLElement[];
  /** The match of the first selector that has exactly one: to pick among several would be a guess. */
  one(name: Name, within?: ParentNode): HTMLElement | undefined;
  matched: Partial<Record<Name, Layer>>;
}

/** Runs in the page, so it may use nothing from outside its own body. */
export type InPage<Name extends string, Arg, Result> = (find: Finder<Name>, arg: Arg) => Result;

export interface LayeredLocator<Name extends string> {
  /** Reads one state of the page. Gives `undefined` while it is between two documents. */
  read<Arg, Result>(inPage: InPage<Name, Arg, Result>, arg: Arg): Promise<Result | undefined>;
  element<Arg>(inPage: InPage<Name, Arg, Element | undefined>, arg: Arg): Promise<ElementHandle | undefined>;
  /** The layer that last found each element. */
  matched: Partial<Record<Name, Layer>>;
}

/** Its message is the selector. */
export class InvalidSelector extends Error {}

interface Report<Name extends string> {
  matched?: Partial<Record<Name, Layer>>;
  thrown?: string;
  invalid?: string;
}

export function layeredLocator<Name extends string>(
  page: Page,
  table: Record<Name, Layers>,
): LayeredLocator<Name> {
  const matched: Partial<Record<Name, Layer>> = {};
  let crashed = false;
  page.once('crash', () => {
    crashed = true;
  });

  /** The script catches its own errors, so on a live page it can only be cut short by a navigation. */
  function unlessNavigating(error: unknown): undefined {
    if (crashed || page.isClosed()) throw error;
  }

  function keep(report?: Report<Name>): void {
    if (report?.invalid) throw new InvalidSelector(report.invalid);
    if (report?.thrown) throw new Error(report.thrown);
    Object.assign(matched, report?.matched);
  }

  // esbuild, under tsx, wraps named functions in calls to a `__name` helper that the page lacks.
  const script = (inPage: unknown, arg: unknown): string => `((__name) => {
    const find = (${createFinder})(${JSON.stringify(table)});
    try {
      return { value: (${inPage})(find, ${JSON.stringify(arg)}), matched: find.matched };
    } catch (error) {
      return { thrown: String(error), invalid: error.cause?.invalid };
    }
  })((fn) => fn)`;

  return {
    matched,
    async read<Arg, Result>(inPage: InPage<Name, Arg, Result>, arg: Arg) {
      const seen = await page
        .evaluate<Report<Name> & { value: Result }>(script(inPage, arg))
        .catch(unlessNavigating);
      keep(seen);
      return seen?.value;
    },
    async element(inPage, arg) {
      const seen = await page.evaluateHandle<Report<string>>(script(inPage, arg)).catch(unlessNavigating);
      keep(await seen?.evaluate((report) => ({ ...report, value: undefined })));
      return (await seen?.getProperty('value'))?.asElement() ?? undefined;
    },
  };
}

/** Runs in the page. */
function createFinder<Name extends string>(table: Record<Name, Layers>): Finder<Name> {
  const matched: Partial<Record<Name, Layer>> = {};

  function query(css: string, within: ParentNode): HTMLElement[] {
    try {
      return [...within.querySelectorAll<HTMLElement>(css)];
    } catch {
      throw new Error('Invalid selector', { cause: { invalid: css } });
    }
  }

  function select({ css, text }: Layers['exact'][number], within: ParentNode): HTMLElement[] {
    const says = (element: Element): boolean =>
      [element, ...element.querySelectorAll('*')].some((part) => part.textContent?.trim() === text);
    const found = query(css, within).filter(
      (element) =>
        element.checkVisibility({ visibilityProperty: true }) && (text === undefined || says(element)),
    );
    return found.filter((element) => !found.some((other) => other !== element && other.contains(element)));
  }

  function first(name: Name, within: ParentNode, most: number): HTMLElement[] {
    for (const layer of ['exact', 'broad'] as const) {
      for (const selector of table[name][layer]) {
        const found = select(selector, within);
        if (found.length === 0 || found.length > most) continue;
        matched[name] = layer;
        return found;
      }
    }
    return [];
  }

  return {
    matched,
    all: (name, within = document) => first(name, within, Infinity),
    one: (name, within = document) => first(name, within, 1)[0],
  };
}
