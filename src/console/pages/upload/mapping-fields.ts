// The mapping form's drop-downs are named after a file's own columns and words. This names them, and reads them back.

import { z } from 'zod';
import { ReasonError } from '../../../domain/common/reasons.js';
import type { ExportFormat } from '../../../domain/imports/export-format.js';
import { parseJson } from '../../forms.js';
import type { ShopVisit } from '../../visit.js';

export type WordTable = 'statuses' | 'fulfillments';

const FieldName = z.union([
  z.strictObject({ column: z.string() }),
  /** A word offered beside a column counts only while that column is read as the status. */
  z.strictObject({
    word: z.string(),
    table: z.enum(['statuses', 'fulfillments']),
    beside: z.string().optional(),
  }),
]);

export const nameOf = (field: z.infer<typeof FieldName>): string => JSON.stringify(field);

export const isByDates = ({ statuses }: ExportFormat): boolean => statuses?.['*'] === 'by_dates';

/** The form's choices, over whatever else an earlier format says that the form has no field for, such as marks. */
export function formatFrom({ form, say }: ShopVisit, before: ExportFormat): object {
  const chosen = Object.entries(form).flatMap(([name, value = '']) => {
    const { data } = FieldName.safeParse(parseJson(name));
    return data ? { ...data, value } : [];
  });
  const columns = chosen.flatMap((each) => ('column' in each ? [[each.value, each.column] as const] : []));
  const map = Object.fromEntries(columns);
  if (Object.keys(map).length < columns.length)
    throw new ReasonError('VALIDATION_FAILED', { code: 'field_twice' });
  const wordsOf = (table: WordTable): object =>
    Object.fromEntries(
      chosen.flatMap((each) =>
        'word' in each && each.table === table && (each.beside ?? map.status) === map.status
          ? [[each.word, each.value]]
          : [],
      ),
    );
  const notOffered = Object.entries(before.map ?? {}).filter(
    ([field]) => !Object.hasOwn(say.recordField, field),
  );
  const { kind, preset, encoding, date_order, decimal, file_tz } = form;
  return {
    ...before,
    ...{ kind, preset, encoding, date_order, decimal, file_tz },
    unquoted: form.unquoted && form.unquoted === 'true',
    trust_dates: form.trust_dates && true,
    map: { ...Object.fromEntries(notOffered), ...map },
    statuses: { ...wordsOf('statuses'), ...(form.by_dates && { '*': 'by_dates' }) },
    fulfillments: wordsOf('fulfillments'),
  };
}
