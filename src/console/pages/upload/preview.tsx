import { DateTime } from 'luxon';
import type { ComponentChildren, VNode } from 'preact';
import { z } from 'zod';
import { keysOf, parseInput } from '../../../domain/common/text.js';
import { formatTime } from '../../../domain/common/time.js';
import { type ImportSummary, missingEvidence } from '../../../domain/imports/import-summary.js';
import { FileRefused } from '../../../domain/imports/refusal.js';
import { sayRemark } from '../../../domain/imports/remarks.js';
import type { Upload } from '../../../domain/imports/upload.js';
import { UploadChoices } from '../../../domain/imports/upload.js';
import type { Drop } from '../../../operations/imports/uploads.js';
import { type OpenUpload, openDrop, savedMappings } from '../../../operations/imports/uploads.js';
import { parseJson } from '../../forms.js';
import type { Page } from '../../page.js';
import { Aside, Card, Empty, Facts, Figures, Notice, Time } from '../../parts/basics.js';
import { useShop } from '../../parts/context.js';
import { Check, Form, Input } from '../../parts/fields.js';
import { Heading, Layout } from '../../parts/layout.js';
import { Table } from '../../parts/table.js';
import { withQuery } from '../../paths.js';
import { entryOf } from '../../refusals.js';
import type { ShopVisit } from '../../visit.js';
import { holdFiles } from './file.js';
import { MappingForm, SETTINGS } from './mapping.js';
import { formatFrom } from './mapping-fields.js';
import { Faults, isMisdated, needsMapping, Questions, ReplaceOrDiscard } from './mend.js';

const opened = ({ call, shop, query }: ShopVisit): Promise<Drop> =>
  openDrop(call, shop.id, query.upload_id ?? '');

/** What a preview showed of each file, by the upload's id. */
const Previewed = z.record(z.string(), UploadChoices);

function DateFields({ choices, needsDate }: { choices: UploadChoices; needsDate?: boolean }): VNode {
  const { say } = useShop();
  return (
    <>
      {needsDate && <h3>{say.upload.whenExported}</h3>}
      <div class="row ends">
        <Input name="exported_at" type="datetime-local" value={choices.exported_at?.slice(0, 16)} />
        <button type="submit">{say.upload.previewAgain}</button>
        {needsDate && (
          <button type="submit" name="just_now" value="yes">
            {say.upload.justNow}
          </button>
        )}
      </div>
      <Check name="complete" checked={choices.complete}>
        {say.upload.complete}
      </Check>
    </>
  );
}

interface Shown {
  file: Upload;
  summary: ImportSummary;
}

function Changes({ file, summary }: Shown): VNode {
  const { say, words, lang } = useShop();
  const { upload } = say;
  return (
    <>
      <Figures figures={keysOf(upload.counts).map((name) => [upload.counts[name], summary[name]])} />
      {summary.remarks.map((remark) => (
        <Notice tone={remark.code.startsWith('many_') ? 'bad' : 'warn'}>{sayRemark(remark, lang)}</Notice>
      ))}
      <Facts
        facts={[
          [upload.kind, words.report.kinds[summary.kind]],
          [upload.platform, summary.preset && <code>{summary.preset}</code>],
          [upload.savedMapping, file.choices.mapping],
          [words.report.data, summary.kind === 'fulfillers' ? null : <Time at={summary.exported_at} />],
        ]}
      />
    </>
  );
}

function HowItIsRead({ file, summary, isAlone }: Shown & { isAlone: boolean }): VNode {
  const { say, here } = useShop();
  const { upload } = say;
  const ignored = summary.columns.flatMap(({ column, field }) => (field === null ? column : []));
  return (
    <Card
      flush
      title={isAlone ? upload.reading : `${upload.reading} · ${file.file_name}`}
      beside={
        <a class="small" href={withQuery(here, { edit: file.id })}>
          {upload.edit}
        </a>
      }
    >
      <Table
        rows={summary.columns.filter(({ field }) => field !== null)}
        columns={[
          [upload.column, ({ column }) => column],
          [
            upload.readAs,
            ({ field }) =>
              entryOf({ ...say.recordField, ...say.furtherField }, field ?? '') ?? <code>{field}</code>,
          ],
          [upload.examples, ({ example }) => example ?? '–'],
        ]}
      />
      {ignored.length > 0 && (
        <Empty>
          {upload.ignored}: {ignored.join(', ')}
        </Empty>
      )}
    </Card>
  );
}

function Preview({ shown, choices }: { shown: Shown[]; choices: UploadChoices }): VNode {
  const { say, lang, shop, here } = useShop();
  const { upload } = say;
  const summaries = shown.map(({ summary }) => summary);
  const loaded = { ...shop.freshness };
  for (const { kind, columns, exported_at } of summaries) {
    if (kind !== 'fulfillers') loaded[`${kind}_as_of`] = exported_at;
    if (kind === 'orders' && columns.some(({ field }) => field === 'sku')) loaded.items_as_of = exported_at;
  }
  const isAlone = shown.length === 1;
  const isUnusual = summaries.some(({ unusual }) => unusual);
  const previewed = JSON.stringify(Object.fromEntries(shown.map(({ file }) => [file.id, file.choices])));
  return (
    <>
      <Card id="summary" title={upload.willChange}>
        {shown.map((each) => (
          <>
            {!isAlone && <h3>{each.file.file_name}</h3>}
            <Changes {...each} />
          </>
        ))}
        <Aside>
          {missingEvidence(loaded)
            .map((remark) => sayRemark(remark, lang))
            .join(' ')}
        </Aside>
        <Form class="stack" action="date" sends={{ previewed, unusual: isUnusual ? 'yes' : undefined }}>
          {summaries.some(({ kind }) => kind !== 'fulfillers') && (
            <DateFields choices={choices} needsDate={summaries.some(({ needs_date }) => needs_date)} />
          )}
          <div class="row">
            <button type="submit" class="primary" formaction={withQuery(here, { do: 'load' })}>
              {isUnusual ? upload.importAnyway : upload.import}
            </button>
            <button type="submit" formaction={withQuery(here, { do: 'discard' })}>
              {isAlone ? upload.discard : upload.discardAll}
            </button>
          </div>
        </Form>
      </Card>
      {shown.map((each) => (
        <HowItIsRead {...each} isAlone={isAlone} />
      ))}
    </>
  );
}

function Frame({
  name,
  title,
  about,
  children,
}: {
  name: string;
  title: string;
  about: string;
  children: ComponentChildren;
}): VNode {
  const { say } = useShop();
  return (
    <Layout name={name} title={title} section="import">
      <Heading
        title={title}
        lead={
          <>
            <strong>{about}</strong> · {say.upload.nothingStored}
          </>
        }
      />
      {children}
    </Layout>
  );
}

/** What going Back finds, once the files are imported or discarded. */
function Ended({ imported }: Pick<Drop, 'imported'>): VNode {
  const { say, to } = useShop();
  return (
    <Layout name="upload" title={say.today.upload} section="import">
      <Heading title={say.today.upload} />
      <div class="card stack">
        <p>
          {imported.length > 0
            ? say.upload.importedAlready(imported.join(', '))
            : say.upload.discardedAlready}
        </p>
        <p class="row">
          <a class="button" href={to.page('orders')}>
            {say.upload.seeOrders}
          </a>
          <a href={to.page('import')}>{say.today.upload}</a>
        </p>
      </div>
    </Layout>
  );
}

async function view(visit: ShopVisit): Promise<VNode> {
  const { say, query, call, shop } = visit;
  const { files, imported, preview } = await opened(visit);
  const [first] = files;
  if (!first) return <Ended imported={imported} />;
  const result = await preview();
  const [refusal, summaries] = result instanceof FileRefused ? [result, []] : [undefined, result];
  const edited = files.find(({ id }) => id === query.edit);
  const file = edited ?? (refusal && files[refusal.place]);
  if (!file)
    return (
      <Frame
        name="preview"
        title={say.upload.previewTitle}
        about={files.map(({ file_name }) => file_name).join(', ')}
      >
        <Preview
          shown={files.flatMap((each, place) =>
            summaries[place] ? { file: each, summary: summaries[place] } : [],
          )}
          choices={first.choices}
        />
      </Frame>
    );

  const place = files.indexOf(file);
  const faults = refusal?.place === place ? refusal.faults : [];
  const isMapping = edited !== undefined || needsMapping(faults);
  const about =
    files.length > 1 ? `${file.file_name} (${say.upload.oneOf(place + 1, files.length)})` : file.file_name;
  return (
    <Frame
      name={isMapping ? 'mapping' : 'mend'}
      title={isMapping ? say.upload.mapTitle : say.upload.mendTitle}
      about={about}
    >
      <Faults faults={faults} />
      {isMisdated(faults) ? (
        <Form class="card stack" action="date">
          <DateFields choices={file.choices} />
        </Form>
      ) : isMapping ? (
        <MappingForm
          file={file.id}
          format={file.choices.format}
          faults={faults}
          reading={summaries[place]?.columns}
          sample={await file.sample()}
          saved={await savedMappings(call, shop.id)}
        />
      ) : (
        <Questions file={file} faults={faults} />
      )}
      <ReplaceOrDiscard file={file} />
    </Frame>
  );
}

/** A field shows minutes only, so a time that was left as it stood keeps its seconds. */
function datingFrom(
  { form, shop }: ShopVisit,
  before: UploadChoices,
): Pick<UploadChoices, 'exported_at' | 'complete'> {
  const zone = shop.time_zone;
  const typed = form.exported_at;
  const complete = form.complete === undefined ? undefined : true;
  if (form.just_now) return { exported_at: formatTime(new Date(), zone), complete };
  if (typed === before.exported_at?.slice(0, 16)) return { exported_at: before.exported_at, complete };
  // A browser sends a time with no offset. One that cannot be read goes on as it is, to be refused.
  return { exported_at: typed && (DateTime.fromISO(typed, { zone }).toISO() ?? typed), complete };
}

const backToPreview = ({ here }: ShopVisit): string => withQuery(here, { edit: null });

/** The file that a form names, or else every file of the drop. */
const filesNamed = ({ form }: ShopVisit, { files }: Drop): OpenUpload[] =>
  files.filter(({ id }) => id === (form.upload ?? id));

/** Keeps what a form has chosen, and goes on to the preview. */
const choosing =
  (change: (visit: ShopVisit, choices: UploadChoices) => Promise<object> | object) =>
  async (visit: ShopVisit): Promise<string> => {
    for (const { choices, choose } of filesNamed(visit, await opened(visit)))
      await choose(parseInput(UploadChoices, { ...choices, ...(await change(visit, choices)) }));
    return backToPreview(visit);
  };

function answersFrom({ form }: ShopVisit): object {
  const given = SETTINGS.filter((name) => form[name] !== undefined);
  return Object.fromEntries(
    given.map((name) => [name, name === 'unquoted' ? form[name] === 'true' : form[name]]),
  );
}

export const previewPage: Page = {
  path: '/import/:upload_id',
  view,
  actions: {
    map: choosing((visit, { format }) => ({ format: formatFrom(visit, format), mapping: undefined })),
    answer: choosing((visit, { format }) => ({ format: { ...format, ...answersFrom(visit) } })),
    saved: choosing(async ({ call, shop, form: { mapping } }) => ({
      mapping,
      format: (await savedMappings(call, shop.id)).find(({ name }) => name === mapping)?.format,
    })),
    date: choosing(datingFrom),
    async load(visit) {
      const { form, to, here } = visit;
      const { files, load } = await opened(visit);
      const previewed = parseInput(Previewed, parseJson(form.previewed));
      // These are no longer the files that the form showed, so the page says what there is now.
      if (files.map(({ id }) => id).join() !== Object.keys(previewed).join() || files.length === 0)
        return here;
      const chosen: UploadChoices[] = [];
      let isAsPreviewed = true;
      for (const { id, choices: stored, choose } of files) {
        const before = previewed[id] ?? stored;
        const choices = parseInput(UploadChoices, { ...before, ...datingFrom(visit, before) });
        isAsPreviewed &&= choices.exported_at === before.exported_at && choices.complete === before.complete;
        await choose(choices);
        chosen.push(choices);
      }
      return (await load(chosen, isAsPreviewed && form.unusual !== undefined))
        ? to.page('orders', { done: 'imported' })
        : here;
    },
    async replace(visit) {
      const drop = await opened(visit);
      const old = drop.files.find(({ id }) => id === visit.form.upload);
      if (!old) return backToPreview(visit);
      for (const file of await holdFiles(visit, visit.query.upload_id ?? '', 1)) {
        // What was said about the columns still holds if the corrected file has the same ones.
        const columnsOf = async (each: OpenUpload): Promise<string | undefined> => {
          const sample = await each.sample(old.choices.format);
          return sample instanceof FileRefused
            ? undefined
            : sample.columns.map(({ column }) => column).join();
        };
        const columns = await columnsOf(file);
        const { exported_at, complete } = old.choices;
        await file.choose(
          columns && columns === (await columnsOf(old))
            ? old.choices
            : { ...file.choices, exported_at, complete },
        );
      }
      await drop.discard([old]);
      return backToPreview(visit);
    },
    async discard(visit) {
      const drop = await opened(visit);
      const named = filesNamed(visit, drop);
      await drop.discard(named);
      return named.length < drop.files.length ? backToPreview(visit) : visit.to.page('import');
    },
  },
};
