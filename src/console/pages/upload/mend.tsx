// A file that was refused gets the one mend that it needs: a mapping, an answer, or a corrected file.
import type { VNode } from 'preact';
import type { FileFault } from '../../../domain/imports/file-faults.js';
import type { Fault } from '../../../domain/imports/refusal.js';
import { sayFault } from '../../../domain/imports/refusal.js';
import type { Upload } from '../../../domain/imports/upload.js';
import type { ValueFault } from '../../../domain/imports/value-faults.js';
import { Notice } from '../../parts/basics.js';
import { useVisit } from '../../parts/context.js';
import { Action, Form } from '../../parts/fields.js';
import { withQuery } from '../../paths.js';
import { entryOf } from '../../refusals.js';
import type { Setting } from './mapping.js';
import { DOUBTS_OF_DATES, SettingChoice } from './mapping.js';

type FaultCode = FileFault['code'] | ValueFault['code'];

const codeOf = (fault: Fault): FaultCode => ('code' in fault ? fault.code : fault.fault.code);

/** The faults that one answer mends. */
const QUESTIONS: Partial<Record<FaultCode, Setting>> = {
  day_or_month: 'date_order',
  other_date_order: 'date_order',
  two_numbers: 'decimal',
  other_zone: 'file_tz',
  which_zone: 'file_tz',
  other_encoding: 'encoding',
  unknown_encoding: 'encoding',
  two_presets: 'preset',
  maybe_fulfillers: 'kind',
  swallows_lines: 'unquoted',
  open_quote: 'unquoted',
};

const OF_THE_MAPPING: string[] = [
  ...[
    'missing_columns',
    'unknown_fields',
    'unknown_words',
    'orders_or_items',
    'doubled_column',
    'missing_mark',
  ],
  ...DOUBTS_OF_DATES,
];
const OF_THE_DATING: FaultCode[] = ['future_export', 'complete_needs_orders', 'complete_twice'];
/** No way of reading makes a table of these. */
const NO_TABLE: FaultCode[] = [
  'picture',
  'web_page',
  'packed',
  'old_workbook',
  'damaged_workbook',
  'damaged_archive',
  'empty_file',
];

export const needsMapping = (faults: Fault[]): boolean =>
  faults.some((fault) => OF_THE_MAPPING.includes(codeOf(fault)));
export const isMisdated = (faults: Fault[]): boolean =>
  faults.some((fault) => OF_THE_DATING.includes(codeOf(fault)));

/** Each kind of fault is told once. Where the import speaks of fields by their own names, this speaks of the form's. */
export function Faults({ faults }: { faults: Fault[] }): VNode {
  const { say, lang } = useVisit();
  const groups = new Map<unknown, Fault[]>();
  const isAsked = faults.every((fault) => QUESTIONS[codeOf(fault)] || codeOf(fault) === 'stopped_reading');
  for (const fault of faults.filter((each) => !isAsked || codeOf(each) !== 'stopped_reading')) {
    const key = 'code' in fault ? fault : (QUESTIONS[codeOf(fault)] ?? `${codeOf(fault)} ${fault.column}`);
    groups.set(key, [...(groups.get(key) ?? []), fault]);
  }
  function textOf([fault, ...alike]: Fault[]): string {
    if (!fault) return '';
    if ('code' in fault && fault.code === 'missing_columns')
      return say.upload.sayColumns(
        fault.missing.map(({ field }) => entryOf(say.recordField, field) ?? field),
      );
    if (codeOf(fault) === 'unknown_fields') return say.upload.mixedKinds;
    const places = isAsked ? [] : alike.flatMap((each) => ('code' in each ? [] : each.position));
    return `${sayFault(fault, lang)} ${places.length > 0 ? say.upload.alike(places.length, places.join(', ')) : ''}`.trim();
  }
  return (
    <>
      {[...groups.values()].map((group) => (
        <Notice tone="warn">{textOf(group)}</Notice>
      ))}
    </>
  );
}

export function Questions({ file, faults }: { file: Upload; faults: Fault[] }): VNode {
  const { say, here } = useVisit();
  const asked = [...new Set(faults.flatMap((fault) => QUESTIONS[codeOf(fault)] ?? []))];
  return (
    <>
      {asked.length > 0 && (
        <Form class="card row ends" action="answer" sends={{ upload: file.id }}>
          {asked.map((name) => (
            <SettingChoice name={name} format={file.choices.format} faults={faults} required />
          ))}
          <button type="submit" class="primary">
            {say.upload.next}
          </button>
        </Form>
      )}
      {!faults.some((fault) => NO_TABLE.includes(codeOf(fault))) && (
        <p>
          <a href={withQuery(here, { edit: file.id })}>{say.upload.readOtherwise}</a>
        </p>
      )}
    </>
  );
}

/** Either leaves the drop's other files as they are. */
export function ReplaceOrDiscard({ file }: { file: Upload }): VNode {
  const { upload } = useVisit().say;
  return (
    <div class="card stack">
      <Form class="row ends" action="replace" sends={{ upload: file.id }} enctype="multipart/form-data">
        <label class="field">
          {upload.again}
          <input type="file" name="file" required />
        </label>
        <button type="submit">{upload.uploadAgain}</button>
      </Form>
      <Action action="discard" sends={{ upload: file.id }}>
        {upload.discard}
      </Action>
    </div>
  );
}
