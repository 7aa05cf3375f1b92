import type { ExportFormat } from '../../domain/imports/export-format.js';
import { type Field, fieldsOf } from '../../domain/imports/fields.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { namesOf, type Recognised } from './recognise.js';
import type { Row } from './table.js';
import { columnsNamed, wordKey } from './words.js';

export type Columns = Map<Field, number>;

/** Which column holds which field. */
export interface Layout extends Recognised {
  header: string[];
  columns: Columns;
  /** Where an order's lines go across its row, the columns of the second line, the third and so on. */
  furtherLines: Columns[];
  /** Columns that have the name of one that is read. */
  twins: { field: Field; column: number; twin: number }[];
}

/** In a column's name, it stands for the number of the line. */
const LINE_NUMBER = '{n}';

export function layOut({ name, mapping }: Recognised, header: string[], format: ExportFormat): Layout {
  const keys = header.map(wordKey);
  const twins: Layout['twins'] = [];

  function columnOf(field: Field, names: string[]): [Field, number][] {
    const found = names.find((one) => columnsNamed(keys, one).length > 0) ?? '';
    const alike = found ? columnsNamed(keys, found) : [];
    const exact = format.map?.[field] ? alike.filter((at) => header[at] === found) : [];
    const [column, ...others] = exact.length > 0 ? exact : alike;
    if (column === undefined) return [];
    twins.push(...others.map((twin) => ({ field, column, twin })));
    return [[field, column]];
  }

  function columnsOfLine(line: number): Columns {
    const found = fieldsOf(mapping.kind).flatMap((field) => {
      const names = namesOf(mapping, field).filter((one) => line === 1 || one.includes(LINE_NUMBER));
      return columnOf(
        field,
        names.map((one) => one.replace(LINE_NUMBER, String(line))),
      );
    });
    return new Map(found);
  }

  const furtherLines: Columns[] = [];
  for (let next = columnsOfLine(2); next.has('sku'); next = columnsOfLine(furtherLines.length + 2))
    furtherLines.push(next);
  return { name, mapping, header: [...header], columns: columnsOfLine(1), furtherLines, twins };
}

/** Two columns of one name are no doubt for as long as they agree. */
export function refuseIfTwinsDiffer({ twins, header }: Layout, { cells }: Row): void {
  for (const { field, column, twin } of twins)
    if (String(cells[column] ?? '').trim() !== String(cells[twin] ?? '').trim())
      throw refuseFile({ code: 'doubled_column', column: header[column] ?? '', field });
}

export const isByDates = ({ mapping, columns }: Layout): boolean =>
  mapping.kind === 'orders' && !columns.has('status') && mapping.statuses?.['*'] === 'by_dates';
