import { z } from 'zod';
import { createFinder } from './locate.js';
import { callInPage } from './script.js';
import { createSight } from './sight.js';

/** The elements that may show one text, each with the ways to name it, the most stable first. */
export const Places = z.array(z.object({ text: z.string(), locators: z.array(z.unknown()) }));

interface Search {
  text: string;
  /** Matches the id in a row's key cell. */
  idPattern: string;
  testIds: string[];
}

export function placesScript(search: Search): string {
  return callInPage(findPlaces, search, createSight, createFinder);
}

/** Runs in the page. */
function findPlaces(
  { text: wanted, idPattern, testIds }: Search,
  sightOf: typeof createSight,
  finderOf: typeof createFinder,
): z.input<typeof Places> {
  const sight = sightOf([]);
  const { namesOf, columnsOf } = finderOf(sight);
  const textOf = (element: Element): string => sight.textOf(element, 300);
  const isField = (element: Element): boolean => element.matches('input, select, textarea');
  // A page may group a number's digits, and add or drop zeros after the point.
  const digits = /^-?[\d.]+$/.test(wanted) && String(Number(wanted)).replace(/\D/g, '');

  function mayShow(element: Element): boolean {
    const raw = isField(element) ? textOf(element) : (element.textContent ?? '');
    const holds =
      raw.toLowerCase().replace(/\s+/g, ' ').includes(wanted.toLowerCase()) ||
      (digits && raw.replace(/\D/g, '').includes(digits));
    return Boolean(holds) && !element.closest('nav, aside, option') && sight.isShown(element);
  }

  /** The element, and those around it that show nothing more. */
  function wrappersOf(element: Element): Element[] {
    const { parentElement: parent } = element;
    const isWrapper = parent && parent !== document.body && textOf(parent) === textOf(element);
    return [element, ...(isWrapper ? wrappersOf(parent) : [])];
  }

  function byRow(element: Element): object[] {
    const row = element.closest('tr, [role=row]');
    const columns = row ? columnsOf(row).filter(({ heading }) => heading) : [];
    const own = columns.find(({ cell }) => cell.contains(element));
    const byId = columns.find(({ cell }) => new RegExp(idPattern, 'u').test(textOf(cell)));
    const key = byId ?? columns.find((column) => column !== own && textOf(column.cell));
    return own && key
      ? [{ row: { [key.heading]: byId ? '{id}' : textOf(key.cell) }, column: own.heading }]
      : [];
  }

  /** Build tools make up names with hashes and counters in them, which change with each release. */
  const isStable = (name: string): boolean =>
    /^[a-z]+([-_]+[a-z]+)*$/i.test(name) && !/^(css|sc|svelte|jsx|e)-/.test(name);
  const cssOf = ({ localName, classList }: Element): string =>
    [localName, ...[...classList].filter(isStable).slice(0, 1)].join('.');

  function locatorsOf(element: Element): object[] {
    const wrappers = wrappersOf(element);
    const captions = wrappers.flatMap(({ previousElementSibling: before }) => (before ? textOf(before) : []));
    const labels = [...(isField(element) ? namesOf(element) : []), ...captions].map((label) =>
      label.replace(/[\s:：*]+$/, '').trim(),
    );
    return [
      ...byRow(element),
      ...labels.filter((label) => /^[^\d\n]{1,40}$/.test(label)).map((label) => ({ label })),
      ...wrappers
        .flatMap((each) => testIds.flatMap((name) => each.getAttribute(name) ?? []))
        .map((test_id) => ({ test_id })),
      ...wrappers.filter(({ id }) => isStable(id)).map(({ id }) => ({ selector: `#${id}` })),
      ...wrappers
        .filter((each) => each.matches('h1, h2, h3, h4, h5') || cssOf(each).includes('.'))
        .flatMap((each) => {
          const around = each.parentElement ? [`${cssOf(each.parentElement)} > ${cssOf(each)}`] : [];
          return [cssOf(each), ...around].map((selector) => ({ selector }));
        }),
    ];
  }

  const holders = sight.elements.filter(mayShow);
  const outer = new Set<Element | null>(holders.map(({ parentElement }) => parentElement));
  const innermost = holders.filter((element) => !outer.has(element)).slice(0, 200);
  return innermost.map((element) => ({ text: textOf(element), locators: locatorsOf(element) }));
}
