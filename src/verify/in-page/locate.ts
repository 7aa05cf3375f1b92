import type { Row, Table, Tables } from './tables.js';
import type { Visibility } from './visibility.js';

/** A locator, ready for the page. Each step that is given searches within the matches of the one before. */
export interface Steps {
  selector?: string;
  /** Patterns that a row's cells must match: in the named column, or in any. */
  row?: { column?: string; pattern: string }[];
  column?: string;
  /** CSS, within the row. */
  cell?: string;
  /** The selector of a role or a test id. */
  part?: string;
  name?: string;
  label?: string;
  /** A pattern for the match's text. */
  withText?: string;
}

export interface Located {
  shown: Element[];
  hidden: Element[];
  /** Of a search for a row: the tables that have its columns, and so could have shown it. */
  tables?: Table[];
  /** A column that none of the page's tables has. */
  noColumn?: string;
}

export interface Finder {
  locate(steps: Steps): Located;
  accessibleNames(element: Element): string[];
}

/** Runs in the page. */
export function createFinder(
  { elements, select, isShown, visibleText, readSpellings }: Visibility,
  { all: allTables, headingText, cellsByHeading, valueUnder }: Tables,
): Finder {
  const HEADING = 'thead th, thead td, [role=columnheader], tr:not(:has(td)) > th';

  /** Captions are written with or without a colon, a star or a sorting arrow, and CSS may capitalise them. */
  const bare = (name: string): string =>
    name
      .replace(/[\s:：*▲▼↑↓]+$/, '')
      .replace(/\s+/g, ' ')
      .trim()
      .toLowerCase();
  const same = (seen: string, wanted: string): boolean => bare(seen) === bare(wanted);

  function says(element: Element, pattern: string): boolean {
    const texts = isShown(element) ? readSpellings(element) : [element.textContent ?? ''];
    return texts.some((text) => new RegExp(pattern, 'u').test(text.replace(/\s+/g, ' ')));
  }

  function isWithin(element: Element, scopes: Set<Node>): boolean {
    for (
      let node: Node | null = element;
      node;
      node = node instanceof ShadowRoot ? node.host : node.parentNode
    ) {
      if (scopes.has(node)) return true;
    }
    return false;
  }

  function accessibleNames(element: Element): string[] {
    const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
    const root = element.getRootNode();
    const tree = root instanceof ShadowRoot ? root : document;
    const labels = 'labels' in element && element.labels instanceof NodeList ? [...element.labels] : [];
    // A label may wrap its field, whose own text is no part of the name.
    const ownText = (label: Node): string =>
      [...label.childNodes].map((node) => (node.contains(element) ? '' : node.textContent)).join('');
    return [
      ids.map((id) => tree.getElementById(id)?.textContent ?? '').join(' '),
      element.getAttribute('aria-label') ?? '',
      ...labels.map(ownText),
      element.matches('[role=switch], [role=checkbox], [role=radio]') ? visibleText(element, 500) : '',
    ].filter((name) => name.trim() !== '');
  }

  function isNamed(element: Element, name: string): boolean {
    const caption = element.querySelector(':scope > :is(caption, legend)');
    const text = isShown(element) ? visibleText(caption ?? element, 500) : element.textContent;
    const names = [
      ...accessibleNames(element),
      text,
      element.getAttribute('alt'),
      element.getAttribute('title'),
    ];
    return names.some((each) => each && same(each, name));
  }

  function valueAfter(start: Element, label: string): Element | null {
    let caption = start;
    while (
      !caption.nextElementSibling &&
      caption.parentElement &&
      same(visibleText(caption.parentElement, 500), label)
    )
      caption = caption.parentElement;
    const value = caption.nextElementSibling;
    // The old price often stands, struck through, before the new one.
    const next = value?.nextElementSibling;
    const isOld = value && next && visibleText(value, 1) && !readSpellings(value, 500, 'dropped')[0];
    return isOld && next.getBoundingClientRect().top < value.getBoundingClientRect().bottom ? next : value;
  }

  /** The fields with this label. With none, what follows a caption with this text: a `dd` after its `dt`, say. */
  function labelled(label: string, candidates: Element[]): Element[] {
    const fields = candidates.filter((element) => accessibleNames(element).some((name) => same(name, label)));
    if (fields.some(isShown)) return fields;
    const captions = candidates.filter(
      (element) =>
        [...element.childNodes].some((node) => node instanceof Text && same(node.data, label)) &&
        !element.closest('a, button, option') &&
        same(visibleText(element, 500), label),
    );
    const after = captions.flatMap((caption) =>
      caption.closest(HEADING) ? [] : (valueAfter(caption, label) ?? []),
    );
    const values = after.length > 0 ? after : captions.flatMap((caption) => valueUnder(caption) ?? []);
    return [...new Set([...fields, ...values])];
  }

  const cellsUnder = (row: Row, column: string): Element[] =>
    cellsByHeading({ ...row, head: row.head.filter((cell) => same(headingText(cell), column)) }).map(
      ({ cell }) => cell,
    );

  function findRows(
    keys: NonNullable<Steps['row']>,
    column: string | undefined,
    isInScope: (element: Element) => boolean,
  ) {
    const tables = allTables()
      .map((table) => ({ ...table, rows: table.rows.filter(({ parts }) => parts.some(isInScope)) }))
      .filter(({ element, head, rows }) => rows.length > 0 || [element, ...head].some(isInScope));
    const named = [...keys.map((key) => key.column), column].filter((name) => name !== undefined);
    const has = (head: Element[], name: string): boolean =>
      head.some((cell) => same(headingText(cell), name));
    const all = tables.flatMap(({ rows }) => rows);
    const holds = (row: Row, cellsFor: (column: string) => Element[]): boolean =>
      keys.every((key) =>
        (key.column ? cellsFor(key.column) : row.cells).some((cell) => says(cell, key.pattern)),
      );
    const rows = all.filter((row) => holds(row, (name) => cellsUnder(row, name)));
    const isAround = (outer: Row, inner: Row): boolean =>
      outer !== inner && outer.parts.some((part) => part.contains(inner.parts[0] ?? null));
    // A row that holds the keys, and whose columns could not be told, may be the very one.
    const hasStray = all.some(
      (row) =>
        holds(row, () => row.cells) &&
        cellsByHeading(row).length === 0 &&
        named.length > 0 &&
        row.parts.some(isShown),
    );
    const witnesses = tables.filter(
      ({ element, head }) => isShown(element) && named.every((name) => has(head, name)),
    );
    return {
      rows: rows.filter((outer) => !rows.some((inner) => isAround(outer, inner))),
      tables: hasStray ? [] : witnesses,
      noColumn: named.find((name) => tables.length > 0 && !tables.some(({ head }) => has(head, name))),
    };
  }

  function locate({ selector, row, column, cell, part, name, label, withText }: Steps): Located {
    let matches = selector === undefined ? undefined : select(selector);
    function inScope(): (element: Element) => boolean {
      const scopes = matches && new Set(matches);
      return (element) => !scopes || isWithin(element, scopes);
    }
    const { rows, ...witness } = row ? findRows(row, column, inScope()) : { rows: undefined };
    if (rows) matches = rows.flatMap((each) => (column ? cellsUnder(each, column) : each.parts));
    if (cell) matches = select(cell).filter(inScope());
    if (part)
      matches = select(part)
        .filter(inScope())
        .filter((element) => name === undefined || isNamed(element, name));
    if (label) matches = labelled(label, elements.filter(inScope()));
    const kept = (matches ?? []).filter((match) => !withText || says(match, withText));
    // The parts of one row are one match.
    const isRepeat = (match: Element): boolean =>
      rows?.some(
        ({ parts }) =>
          parts.includes(match) &&
          parts.find((each) => kept.includes(each) && isShown(each) === isShown(match)) !== match,
      ) ?? false;
    const once = kept.filter((match) => !isRepeat(match));
    return { shown: once.filter(isShown), hidden: once.filter((match) => !isShown(match)), ...witness };
  }

  return { locate, accessibleNames };
}
