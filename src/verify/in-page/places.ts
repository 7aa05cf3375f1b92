import { z } from 'zod';
import { createFinder } from './locate.js';
import { callInPage } from './script.js';
import { createTables } from './tables.js';
import { createVisibility } from './visibility.js';

/** The elements that may show one text, each with the ways to name it, the most stable first. */
export const Places = z.array(z.object({ text: z.string(), locators: z.array(z.unknown()) }));

interface Search {
  text: string;
  /** Matches the id in a row's key cell. */
  idPattern: string;
  testIds: string[];
}

export function placesScript(search: Search): string {
  return callInPage(findPlaces, search, createVisibility, createTables, createFinder);
}

/** Runs in the page. */
function findPlaces(
  { text: wanted, idPattern, testIds }: Search,
  newVisibility: typeof createVisibility,
  newTables: typeof createTables,
  newFinder: typeof createFinder,
): z.input<typeof Places> {
  const visibility = newVisibility([]);
  const tables = newTables(visibility);
  const { accessibleNames } = newFinder(visibility, tables);
  const valueText = (element: Element): string =>
    (visibility.readSpellings(element, 300, 'dropped')[0] ?? '').replaceAll('\u200b', '');
  const isField = (element: Element): boolean => element.matches('input, select, textarea');
  // A page may group a number's digits, and add or drop zeros after the point.
  const digits = /^-?[\d.]+$/.test(wanted) && String(Number(wanted)).replace(/\D/g, '');

  function mayShow(element: Element): boolean {
    const raw = isField(element) ? valueText(element) : (element.textContent ?? '');
    const holds =
      raw.toLowerCase().replace(/\s+/g, ' ').includes(wanted.toLowerCase()) ||
      (digits && raw.replace(/\D/g, '').includes(digits));
    return Boolean(holds) && !element.closest('nav, aside, option') && visibility.isShown(element);
  }

  /** The element, and those around it that show nothing more. */
  function withWrappers(element: Element): Element[] {
    const { parentElement: parent } = element;
    const isWrapper = parent && parent !== document.body && valueText(parent) === valueText(element);
    return [element, ...(isWrapper ? withWrappers(parent) : [])];
  }

  const showsId = ({ cell }: { cell: Element }): boolean =>
    new RegExp(idPattern, 'u').test(visibility.visibleText(cell, 300));

  function byRow(element: Element): object[] {
    const rows = tables.all().flatMap((table) => table.rows);
    const row = rows.findLast(({ cells }) => cells.some((cell) => cell.contains(element)));
    const columns = row ? tables.cellsByHeading(row).filter(({ heading }) => heading) : [];
    const own = columns.find(({ cell }) => cell.contains(element));
    if (!row || !own) return [];
    if (row.head.some((caption) => tables.valueUnder(caption) === own.cell)) {
      const id = columns.find(showsId);
      return [
        { label: own.heading },
        ...(id ? [{ row: { [id.heading]: '{id}' }, column: own.heading }] : []),
      ];
    }
    // Without the id, only a word that tells this row from its neighbours will hold for another record.
    const isOneOfMany = rows.some((other) => other !== row && other.head === row.head);
    const byWord = isOneOfMany
      ? columns.find((column) => column !== own && /^\D+$/.test(valueText(column.cell)))
      : undefined;
    const key = columns.find(showsId) ?? byWord;
    return key
      ? [{ row: { [key.heading]: showsId(key) ? '{id}' : valueText(key.cell) }, column: own.heading }]
      : [];
  }

  /** Build tools make up names with hashes and counters in them, which change with each release. */
  const isStable = (name: string): boolean =>
    /^[a-z]+([-_]+[a-z]+)*$/i.test(name) && !/^(css|sc|svelte|jsx|e)-/.test(name);
  const stableSelector = ({ localName, classList }: Element): string =>
    [localName, ...[...classList].filter(isStable).slice(0, 1)].join('.');

  const isUnderHead = (cell: Element): boolean =>
    tables.all().some(({ rows }) => rows.some(({ cells, head }) => head.length > 0 && cells.includes(cell)));

  function suggestLocators(element: Element): object[] {
    const wrappers = withWrappers(element);
    const captions = wrappers.flatMap(({ previousElementSibling: before }) => {
      const caption = before && !valueText(before) ? before.previousElementSibling : before;
      // Under a head, the cell before is another value of the record.
      return caption && !isUnderHead(caption) ? valueText(caption) : [];
    });
    const labels = [...(isField(element) ? accessibleNames(element) : []), ...captions].map((label) =>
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
        .filter((each) => each.matches('h1, h2, h3, h4, h5') || stableSelector(each).includes('.'))
        .flatMap((each) => {
          const around = each.parentElement
            ? [`${stableSelector(each.parentElement)} > ${stableSelector(each)}`]
            : [];
          return [stableSelector(each), ...around].map((selector) => ({ selector }));
        }),
    ];
  }

  const holders = visibility.elements.filter(mayShow);
  const outer = new Set<Element | null>(holders.map(({ parentElement }) => parentElement));
  const innermost = holders.filter((element) => !outer.has(element)).slice(0, 200);
  return innermost.map((element) => ({ text: valueText(element), locators: suggestLocators(element) }));
}
