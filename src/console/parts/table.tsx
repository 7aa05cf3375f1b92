import type { ComponentChildren, VNode } from 'preact';
import { withQuery } from '../paths.js';
import { Empty } from './basics.js';
import { useVisit } from './context.js';
import { GoTo } from './deciding.js';

/** With a `sorting`, its title is a link that sorts by it. */
export type Column<Row> = [title: string, cell: (row: Row) => ComponentChildren, sorting?: Sorting];

export interface Sorting {
  href: string;
  /** Set on the column that the table is sorted by. */
  order?: 'ascending' | 'descending';
}

interface TableProps<Row> {
  rows: Row[];
  /** The first names its row. On a phone each row becomes a small card, with the titles as labels. */
  columns: Column<Row>[];
  /** What to say where there are no rows. */
  empty?: ComponentChildren;
  class?: string;
  /** The order that a row is about, by which a page check finds it. */
  orderOf?: (row: Row) => string;
}

export function Table<Row>({ rows, columns, empty, orderOf, ...attributes }: TableProps<Row>): VNode | null {
  if (rows.length === 0) return empty ? <Empty>{empty}</Empty> : null;
  return (
    <table {...attributes}>
      <thead>
        <tr>
          {columns.map(([title, , sorting]) => (
            <th scope="col" aria-sort={sorting?.order}>
              {sorting ? <a href={sorting.href}>{title}</a> : title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr data-order={orderOf?.(row)}>
            {columns.map(([title, cell], place) =>
              place === 0 ? (
                <th scope="row">{cell(row)}</th>
              ) : (
                <td data-label={title}>
                  <div>{cell(row)}</div>
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface List {
  items: unknown[];
  total: number;
}

/** With `keepsTicks` it stands in a decision's form, and takes the ticks along. */
export function Paging({
  list,
  limit,
  offset,
  keepsTicks,
}: {
  list: List;
  limit: number;
  offset: number;
  keepsTicks?: boolean;
}): VNode | null {
  const { say, here } = useVisit();
  const at = (offset: number): string => withQuery(here, { offset });
  const step = (rel: string, to: number, text: string): VNode =>
    keepsTicks ? (
      <GoTo query={{ offset: to }}>{text}</GoTo>
    ) : (
      <a class="button" rel={rel} href={at(to)}>
        {text}
      </a>
    );
  const end = offset + list.items.length;
  if (list.items.length === 0 && offset > 0)
    return (
      <Empty>
        {say.paging.pastEnd(list.total)} <a href={at(0)}>{say.paging.first}</a>
      </Empty>
    );
  if (offset === 0 && end >= list.total) return null;
  return (
    <nav class="paging" aria-label={say.paging.label}>
      <span class="muted">{say.paging.range(offset + 1, end, list.total)}</span>
      {offset > 0 && step('prev', Math.max(0, offset - limit), say.paging.previous)}
      {end < list.total && step('next', end, say.paging.next)}
    </nav>
  );
}

/** Says how much of a list is not shown. */
export function More({ list, href }: { list: List; href?: string }): VNode | null {
  const { say } = useVisit();
  const count = list.total - list.items.length;
  return count > 0 ? (
    <Empty>
      {say.common.more(count)} {href && <a href={href}>{say.common.seeAll}</a>}
    </Empty>
  ) : null;
}
