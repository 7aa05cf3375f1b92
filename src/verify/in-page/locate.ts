import type { Sight } from './sight.js';

/** A locator, ready for the page. Each step that is given searches within the matches of the one before. */
export interface Steps {
  selector?: string;
  /** Patterns that a row's cells must match: in the named column, or in any. */
  row?: { column?: string; pattern: string }[];
  column?: string;
  /** The selector of a role or a test id. */
  part?: string;
  name?: string;
  label?: string;
  /** A pattern for the match's text. */
  withText?: string;
}

export interface Finder {
  /** `noColumn` names a column that none of the page's tables has. */
  locate(steps: Steps): { shown: Element[]; hidden: Element[]; noColumn?: string };
  namesOf(element: Element): string[];
  /** A row's cells, each with the heading above it. */
  columnsOf(row: Element): { heading: string; cell: Element }[];
}

/** Runs in the page. */
export function createFinder({ elements, select, isShown, textOf, spellingsOf }: Sight): Finder {
  const ROW = 'tr, [role=row]';
  const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
  const CELL = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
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
    const texts = isShown(element) ? spellingsOf(element) : [element.textContent ?? ''];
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

  function namesOf(element: Element): string[] {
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
    ].filter((name) => name.trim() !== '');
  }

  function isNamed(element: Element, name: string): boolean {
    const caption = element.querySelector(':scope > :is(caption, legend)');
    const text = isShown(element) ? textOf(caption ?? element, 500) : element.textContent;
    const names = [...namesOf(element), text, element.getAttribute('alt'), element.getAttribute('title')];
    return names.some((each) => each && same(each, name));
  }

  /** The fields with this label. With none, what follows a caption with this text: a `dd` after its `dt`, say. */
  function labelled(label: string, candidates: Element[]): Element[] {
    const fields = candidates.filter((element) => namesOf(element).some((name) => same(name, label)));
    if (fields.some(isShown)) return fields;
    const captions = candidates.filter(
      (element) =>
        [...element.childNodes].some((node) => node instanceof Text && same(node.data, label)) &&
        !element.closest(`${HEADING}, a, button, option`) &&
        same(textOf(element, 500), label),
    );
    const values = captions.flatMap((start) => {
      let caption = start;
      while (
        !caption.nextElementSibling &&
        caption.parentElement &&
        same(textOf(caption.parentElement, 500), label)
      )
        caption = caption.parentElement;
      return caption.nextElementSibling ?? [];
    });
    return [...new Set([...fields, ...values])];
  }

  const cellsOf = (row: Element): Element[] =>
    [...row.querySelectorAll(CELL)].filter((cell) => cell.closest(ROW) === row);

  const headingsByTable = new Map<Element | null, { heading: string; x: number }[]>();
  function headingsAbove(row: Element): { heading: string; x: number }[] {
    const table = row.closest(TABLE);
    // A table with a fixed head is often two tables side by side in the document.
    const holder = [table, table?.parentElement?.parentElement].find((each) => each?.querySelector(HEADING));
    const headings =
      headingsByTable.get(table) ??
      [...(holder?.querySelectorAll(HEADING) ?? [])].filter(isShown).map((cell) => {
        const { left, width } = cell.getBoundingClientRect();
        return {
          heading:
            textOf(cell, 200)
              .split('\n')
              .find((line) => /[\p{L}#№%]/u.test(line)) ?? '',
          x: left + width / 2,
        };
      });
    headingsByTable.set(table, headings);
    return headings;
  }

  /** By position on the screen, which holds for merged cells too. */
  function columnsOf(row: Element): { heading: string; cell: Element }[] {
    return cellsOf(row).flatMap((cell) => {
      const { left, right } = cell.getBoundingClientRect();
      return headingsAbove(row).flatMap(({ heading, x }) =>
        left <= x && x < right ? { heading, cell } : [],
      );
    });
  }

  const cellsUnder = (row: Element, column: string): Element[] =>
    columnsOf(row).flatMap(({ heading, cell }) => (same(heading, column) ? cell : []));

  function locate({
    selector,
    row,
    column,
    part,
    name,
    label,
    withText,
  }: Steps): ReturnType<Finder['locate']> {
    let matches = selector === undefined ? undefined : select(selector);
    let noColumn: string | undefined;
    function within(candidates: Element[]): Element[] {
      const scopes = matches && new Set(matches);
      return candidates.filter((element) => !scopes || isWithin(element, scopes));
    }
    if (row) {
      const all = within(select(ROW));
      const headings = all.flatMap(headingsAbove);
      noColumn = [...row.map((key) => key.column), column].find(
        (wanted) => wanted && headings.length > 0 && !headings.some(({ heading }) => same(heading, wanted)),
      );
      const rows = all.filter(
        (each) =>
          !cellsOf(each).every((cell) => cell.matches(HEADING)) &&
          row.every((key) =>
            (key.column ? cellsUnder(each, key.column) : cellsOf(each)).some((cell) =>
              says(cell, key.pattern),
            ),
          ),
      );
      matches = rows.filter((outer) => !rows.some((inner) => inner !== outer && outer.contains(inner)));
      if (column) matches = matches.flatMap((each) => cellsUnder(each, column));
    }
    if (part)
      matches = within(select(part)).filter((element) => name === undefined || isNamed(element, name));
    if (label) matches = labelled(label, within(elements));
    const kept = (matches ?? []).filter((match) => !withText || says(match, withText));
    return { shown: kept.filter(isShown), hidden: kept.filter((match) => !isShown(match)), noColumn };
  }

  return { locate, namesOf, columnsOf };
}
