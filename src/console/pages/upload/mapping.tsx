import type { VNode } from 'preact';
import type { ExportFormat } from '../../../domain/imports/export-format.js';
import type { FileSample, ImportSummary } from '../../../domain/imports/import-summary.js';
import { type Fault, FileRefused } from '../../../domain/imports/refusal.js';
import { Aside, Card } from '../../parts/basics.js';
import { useVisit } from '../../parts/context.js';
import { Check, type Choices, Form, Select } from '../../parts/fields.js';
import { Table } from '../../parts/table.js';
import { entryOf } from '../../refusals.js';
import { isByDates, nameOf, type WordTable } from './mapping-fields.js';

const ENCODINGS = ['utf-8', 'gb18030', 'big5', 'shift_jis', 'windows-1252', 'utf-16le'];

export const DOUBTS_OF_DATES = ['dates_apart', 'shipped_before_paid', 'paid_before_ordered'];

/** Choices that are their own text. One that is set but not listed is kept. */
const listing = (values: string[], present?: string): Choices =>
  [...new Set([...values, ...(present ? [present] : [])])].map((value) => [value, value]);

const fileFaults = (faults: Fault[]) => faults.flatMap((fault) => ('code' in fault ? fault : []));

interface Word {
  word: string;
  table: WordTable;
}

/** Those that have been given a meaning, and those that the file was refused for. */
function wordsOf(format: ExportFormat, faults: Fault[]): Word[] {
  return (['statuses', 'fulfillments'] as const).flatMap((table) => {
    const of = table === 'statuses' ? 'status' : 'fulfillment';
    const unknown = fileFaults(faults).flatMap((fault) =>
      fault.code === 'unknown_words' && fault.of === of ? fault.words : [],
    );
    const given = Object.keys(format[table] ?? {}).filter((word) => word !== '*' || !isByDates(format));
    return [...new Set([...unknown.map(({ word }) => word), ...given])].map((word) => ({ word, table }));
  });
}

function Meaning({ format, ...field }: Word & { beside?: string; format: ExportFormat }): VNode {
  const { say } = useVisit();
  return (
    <Select
      name={nameOf(field)}
      label={say.upload.means(field.word)}
      value={entryOf(format[field.table] ?? {}, field.word)}
      blank={say.tickets.choose}
      choices={Object.entries(say.wordMeaning)}
    />
  );
}

/** Choosing a column as the status unfolds its words beside it, by the style sheet alone, so one pass does for both. */
function Columns({
  sample,
  format,
  asked,
  reading,
}: Pick<MappingProps, 'format' | 'reading'> & { sample: FileSample; asked: Word[] }): VNode {
  const { say } = useVisit();
  const fieldOf = (column: string): string | undefined =>
    Object.entries(format.map ?? {}).find(([, names]) => [names].flat().includes(column))?.[0];
  function unsetOf(column: string): string {
    const field = !fieldOf(column) && reading?.find((each) => each.column === column)?.field;
    return field ? say.upload.asNow(entryOf(say.recordField, field) ?? field) : say.upload.unset;
  }
  const readAs = ({ column, values, has_empty }: FileSample['columns'][number]): VNode => (
    <div class="read-as stack">
      <Select
        name={nameOf({ column })}
        label={say.upload.readColumnAs(column)}
        isLabelHidden
        value={fieldOf(column)}
        blank={unsetOf(column)}
        choices={Object.entries(say.recordField)}
      />
      <div class="words stack">
        {[...values, ...(has_empty ? [''] : [])]
          .filter((word) => !asked.some((each) => each.word === word))
          .map((word) => (
            <Meaning word={word} table="statuses" beside={column} format={format} />
          ))}
      </div>
    </div>
  );
  return (
    <Card flush id="columns" title={say.upload.columns} beside={<Aside>{say.upload.columnsLead}</Aside>}>
      <Table
        class="mapping"
        rows={sample.columns}
        columns={[
          [say.upload.column, ({ column }) => column],
          [say.upload.examples, ({ values }) => <Aside>{values.slice(0, 3).join(' · ')}</Aside>],
          [say.upload.readAs, readAs],
        ]}
      />
      <div class="bar">
        <Check name="by_dates" checked={isByDates(format)}>
          {say.upload.byDates}
        </Check>
      </div>
    </Card>
  );
}

export const SETTINGS = [
  'kind',
  'date_order',
  'decimal',
  'encoding',
  'file_tz',
  'unquoted',
  'preset',
] as const;
export type Setting = (typeof SETTINGS)[number];

/** The drop-down for one thing that a file may not tell. */
export function SettingChoice({
  name,
  format,
  faults,
  required,
}: {
  name: Setting;
  format: ExportFormat;
  faults: Fault[];
  required?: boolean;
}): VNode {
  const { say, words } = useVisit();
  const { upload } = say;
  const platforms = fileFaults(faults).flatMap((fault) =>
    fault.code === 'two_presets' ? fault.presets : [],
  );
  const settings: Record<Setting, () => [string, Choices]> = {
    kind: () => [upload.kind, Object.entries(words.report.kinds)],
    date_order: () => [upload.dateOrder, Object.entries(upload.dateOrders)],
    decimal: () => [
      upload.decimal,
      [
        ['.', '1,234.50'],
        [',', '1.234,50'],
      ],
    ],
    encoding: () => [upload.encoding, listing(ENCODINGS, format.encoding)],
    file_tz: () => [upload.zone, listing(['UTC', ...Intl.supportedValuesOf('timeZone')], format.file_tz)],
    unquoted: () => [upload.quotes, Object.entries(upload.unquoted)],
    preset: () => [upload.platform, listing(platforms, format.preset)],
  };
  const [label, choices] = settings[name]();
  return (
    <Select
      name={name}
      label={label}
      value={format[name]?.toString()}
      blank={required ? say.tickets.choose : upload.auto}
      required={required}
      choices={choices}
    />
  );
}

function Reading({ format, faults }: { format: ExportFormat; faults: Fault[] }): VNode {
  const { upload } = useVisit().say;
  const hasPlatform = format.preset || fileFaults(faults).some(({ code }) => code === 'two_presets');
  return (
    <Card title={upload.advanced}>
      <div class="filters">
        {SETTINGS.filter((name) => name !== 'preset' || hasPlatform).map((name) => (
          <SettingChoice name={name} format={format} faults={faults} />
        ))}
      </div>
      {(format.trust_dates || fileFaults(faults).some(({ code }) => DOUBTS_OF_DATES.includes(code))) && (
        <Check name="trust_dates" checked={format.trust_dates}>
          {upload.trustDates}
        </Check>
      )}
    </Card>
  );
}

interface MappingProps {
  format: ExportFormat;
  faults: Fault[];
  sample: FileSample | FileRefused;
  /** How the columns are read now, if the file can be read at all. */
  reading?: ImportSummary['columns'];
  saved: { name: string }[];
  /** The id of the upload. */
  file: string;
}

export function MappingForm({ format, faults, sample, reading, saved, file }: MappingProps): VNode {
  const { say } = useVisit();
  const asked = wordsOf(format, faults);
  return (
    <>
      {saved.length > 0 && (
        <Form class="card row ends" action="saved" sends={{ upload: file }}>
          <Select
            name="mapping"
            label={say.upload.savedMapping}
            choices={listing(saved.map(({ name }) => name))}
          />
          <button type="submit">{say.upload.useSaved}</button>
        </Form>
      )}
      <Form class="stack" action="map" sends={{ upload: file }}>
        {asked.length > 0 && (
          <Card id="words" title={say.upload.words}>
            <div class="filters">
              {asked.map((word) => (
                <Meaning {...word} format={format} />
              ))}
            </div>
          </Card>
        )}
        {!(sample instanceof FileRefused) && (
          <Columns sample={sample} format={format} asked={asked} reading={reading} />
        )}
        <Reading format={format} faults={faults} />
        <div class="row">
          <button type="submit" class="primary">
            {say.upload.next}
          </button>
          <Aside>{say.upload.remembered}</Aside>
        </div>
      </Form>
    </>
  );
}
