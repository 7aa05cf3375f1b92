import type { Visibility } from './visibility.js';

export interface Row {
  /** A grid with pinned columns draws one row as several elements. */
  parts: Element[];
  cells: Element[];
  /** The cells of the head that it stands under. */
  head: Element[];
}

export interface Table {
  element: Element;
  head: Element[];
  /** Without the rows of its head. */
  rows: Row[];
}

export interface Tables {
  all(): Table[];
  headingText(headCell: Element): string;
  /** A row's cells, each with the heading above it. */
  cellsByHeading(row: Row): { heading: string; cell: Element }[];
  /** In a description list that is laid out as a table, the value under a caption. */
  valueUnder(caption: Element): Element | undefined;
}

/** Runs in the page. */
export function createTables({ select, isShown, visibleText }: Visibility): Tables {
  const ROW = 'tr, [role=row]';
  const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
  const CELL = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
  const HEAD_CELL = 'thead > tr > *, [role=columnheader], tr:not(:has(> td)) > th';

  function groupBy<Key>(elements: Element[], keyOf: (element: Element) => Key): Map<Key, Element[]> {
    const groups = new Map<Key, Element[]>();
    for (const element of elements) {
      const key = keyOf(element);
      if (!groups.get(key)?.push(element)) groups.set(key, [element]);
    }
    return groups;
  }

  /** A table whose head must stay in place is often two tables, one right above the other. */
  function headOfTwin(element: Element, before: Table | undefined): Element[] {
    if (!before || before.rows.length > 0) return [];
    const [own, other] = [element.getBoundingClientRect(), before.element.getBoundingClientRect()];
    const SCROLL_BAR_PX = 25;
    const isAligned = Math.abs(own.left - other.left) + Math.abs(own.right - other.right) < SCROLL_BAR_PX;
    return isAligned ? before.head : [];
  }

  function readTable(element: Element, rowElements: Element[], before: Table | undefined): Table {
    const table: Table = { element, head: [], rows: [] };
    let head: Element[] = [];
    let wasHead = false;
    for (const parts of groupBy(rowElements, (row) => row.getAttribute('aria-rowindex') ?? row).values()) {
      const cells = parts.flatMap((part) =>
        [...part.querySelectorAll(CELL)].filter((cell) => cell.closest(ROW) === part),
      );
      if (cells.length === 0) continue;
      const isHead = cells.every((cell) => cell.matches(HEAD_CELL));
      const shown = isHead ? cells.filter(isShown) : [];
      // One cell across the table titles a group of rows, and leaves the columns as they were.
      if (isHead && (wasHead || shown.length > 1 || head.length <= 1))
        head = wasHead ? [...head, ...shown] : shown;
      else if (!isHead && table.rows.length === 0 && head.length === 0) head = headOfTwin(element, before);
      if (!isHead) table.rows.push({ parts, cells, head });
      table.head.push(...shown);
      wasHead = isHead;
    }
    return table.head.length > 0 ? table : { ...table, head };
  }

  let tables: Table[] | undefined;
  function all(): Table[] {
    if (tables) return tables;
    tables = [];
    const rows = groupBy(select(ROW), (row) => row.closest(TABLE) ?? row.parentElement ?? row);
    for (const element of new Set([...select(TABLE), ...rows.keys()]))
      tables.push(readTable(element, rows.get(element) ?? [], tables.at(-1)));
    return tables;
  }

  const headings = new Map<Element, string>();
  function headingText(headCell: Element): string {
    const lines = (): string[] => visibleText(headCell, 200).split('\n');
    const heading = headings.get(headCell) ?? lines().find((line) => /[\p{L}#№%]/u.test(line)) ?? '';
    headings.set(headCell, heading);
    return heading;
  }

  /** By the column's number where that is known. Else by position on the screen, which holds for merged cells too. */
  function cellsUnder(headCell: Element, cells: Element[]): Element[] {
    const index = headCell.getAttribute('aria-colindex');
    const numbered = cells.filter((cell) => index && cell.getAttribute('aria-colindex') === index);
    if (numbered.length > 0) return numbered;
    // Two tables size their columns each by itself.
    const beside = [...(headCell.parentElement?.children ?? [])];
    if (headCell.closest(TABLE) !== cells[0]?.closest(TABLE) && beside.length === cells.length)
      return cells.filter((_, place) => beside[place] === headCell);
    const { left, right } = headCell.getBoundingClientRect();
    const middle = (left + right) / 2;
    const under = cells
      .map((cell) => ({ cell, box: cell.getBoundingClientRect() }))
      .filter(({ box }) => box.left <= middle && middle < box.right);
    // A column that sticks to the edge lies over another.
    const flush = under.filter(({ box }) => Math.abs(box.left - left) + Math.abs(box.right - right) < 2);
    return (flush.length > 0 ? flush : under).map(({ cell }) => cell);
  }

  const cellsByHeading: Tables['cellsByHeading'] = ({ head, cells }) =>
    head.flatMap((above) => cellsUnder(above, cells).map((cell) => ({ heading: headingText(above), cell })));

  function valueUnder(caption: Element): Element | undefined {
    const headCell = caption.closest('th');
    if (!headCell || headCell.closest('thead')) return undefined;
    const [row, ...others] = all().flatMap(({ rows }) => rows.filter(({ head }) => head.includes(headCell)));
    return row && others.length === 0 ? cellsUnder(headCell, row.cells)[0] : undefined;
  }

  return { all, headingText, cellsByHeading, valueUnder };
}
