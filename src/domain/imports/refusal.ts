import { wordingOf } from '../common/coded.js';
import { ShipwatchError } from '../common/errors.js';
import type { Language } from '../common/text.js';
import type { Field } from './fields.js';
import { FILE_FAULTS, type FileFault } from './file-faults.js';
import { VALUE_FAULTS, type ValueFault } from './value-faults.js';

/** What a row's position counts. */
export type Unit = 'line' | 'row' | 'record';

/** A fault in one row. */
export interface Problem {
  fault: ValueFault;
  /** Which data row, from 0. */
  record: number;
  unit: Unit;
  position: number;
  /** In a workbook with several. */
  sheet?: string;
  field: Field | null;
  column: string | null;
  /** Cut short. */
  value: string | null;
}

export type Fault = FileFault | Problem;

export const placeOf = ({ unit, position, sheet }: Pick<Problem, 'unit' | 'position' | 'sheet'>): string =>
  `${{ line: 'Line', row: 'Row', record: 'Record' }[unit]} ${position}${sheet ? ` of the sheet "${sheet}"` : ''}`;

function wordingsOf(fault: Fault): string[] {
  if ('code' in fault) return wordingOf(FILE_FAULTS, fault);
  const { column, position, sheet } = fault;
  const place = `${sheet ? `工作表“${sheet}”` : ''}第 ${position} 行`;
  const value = fault.value === null ? null : JSON.stringify(fault.value);
  const [english, chinese, ...advice] = wordingOf(VALUE_FAULTS, fault.fault);
  if (column === null) return [`${placeOf(fault)} ${english}`, `${place}${chinese}`, ...advice];
  return [
    `${placeOf(fault)}, column ${JSON.stringify(column)}: ${value ?? 'the value'} ${english}`,
    `${place}“${column}”列：${value ? `${value} ` : '该值'}${chinese}`,
    ...advice,
  ];
}

const withFlags = ([english, , advice]: string[]): string => [english, advice].filter(Boolean).join(' ');

/** For a person at a page. */
export const sayFault = (fault: Fault, language: Language): string =>
  wordingsOf(fault)[language === 'en' ? 0 : 1] ?? '';

/** For the command line and the API. */
export const faultWithFlags = (fault: Fault): string => withFlags(wordingsOf(fault));
export const valueFaultWithFlags = (fault: ValueFault): string => withFlags(wordingOf(VALUE_FAULTS, fault));

const LIMITS: FileFault['code'][] = [
  'too_many_bytes',
  'too_many_rows',
  'too_many_keys',
  'too_many_merges',
  'too_long_line',
  'too_long_record',
  'too_long_row',
  'too_large_unpacked',
];

/** A file that is not taken. A page words its `faults` for itself. */
export class FileRefused extends ShipwatchError {
  /** Which file it is, of several that were dropped together. */
  place = 0;

  constructor(
    readonly faults: Fault[],
    extra: Record<string, unknown> = {},
  ) {
    const isTooLarge = faults.some((fault) => 'code' in fault && LIMITS.includes(fault.code));
    super(isTooLarge ? 'TOO_LARGE' : 'VALIDATION_FAILED', faults.map(faultWithFlags).join('\n'), extra);
  }
}

export const refuseFile = (fault: FileFault): FileRefused => new FileRefused([fault]);
