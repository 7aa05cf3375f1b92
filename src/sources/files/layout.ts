import type { ExportFormat } from '../../domain/imports/export-format.js';
import { type Field, fieldsOf } from '../../domain/imports/fields.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { namesOf, type Recognised } from './recognise.js';
import { wordKey } from './words.js';

export type Columns = Map<Field, number>;

/** Which column holds which field. */
export interface Layout extends Recognised {
  header: string[];
  columns: Columns;
  /** Where an order's lines go across its row, the columns of the second line, the third and so on. */
  furtherLines: Columns[];
}

/** In a column's name, it stands for the number of the line. */
const LINE_NUMBER = '{n}';

export function layOut({ name, mapping }: Recognised, header: string[], format: ExportFormat): Layout {
  const keys = header.map(wordKey);

  function columnOf(field: Field, names: string[]): [Field, number][] {
    const found = names.find((one) => keys.includes(wordKey(one)));
    if (found === undefined) return [];
    const alike = header.flatMap((_, at) => (keys[at] === wordKey(found) ? [at] : []));
    const [column, other] =
      format.map?.[field] && alike.length > 1 ? alike.filter((at) => header[at] === found) : alike;
    if (column === undefined || other !== undefined)
      throw refuseFile({ code: 'doubled_column', column: found });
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
  return { name, mapping, header: [...header], columns: columnsOfLine(1), furtherLines };
}
