import { DateTime } from 'luxon';
import type { VNode } from 'preact';
import { keysOf, parseInput } from '../../../domain/common/text.js';
import { formatTime } from '../../../domain/common/time.js';
import { type ImportSummary, missingEvidence } from '../../../domain/imports/import-summary.js';
import { FileRefused } from '../../../domain/imports/refusal.js';
import { sayRemark } from '../../../domain/imports/remarks.js';
import { UploadChoices } from '../../../domain/imports/upload.js';
import { type OpenUpload, openUpload, savedMappings } from '../../../operations/uploads.js';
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
import { Faults, MappingForm } from './mapping.js';
import { formatFrom } from './mapping-fields.js';

const opened = ({ call, shop, query }: ShopVisit): Promise<OpenUpload> =>
  openUpload(call, shop.id, query.upload_id ?? '');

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

function Preview({ summary, choices }: { summary: ImportSummary; choices: UploadChoices }): VNode {
  const { say, words, lang, shop, here } = useShop();
  const { upload } = say;
  const ignored = summary.columns.flatMap(({ column, field }) => (field === null ? column : []));
  const hasLines = summary.columns.some(({ field }) => field === 'sku') && summary.kind === 'orders';
  const loaded = {
    ...shop.freshness,
    [`${summary.kind}_as_of`]: summary.exported_at,
    ...(hasLines && { items_as_of: summary.exported_at }),
  };
  return (
    <>
      <Card id="summary" title={upload.willChange}>
        <Figures figures={keysOf(upload.counts).map((name) => [upload.counts[name], summary[name]])} />
        {summary.remarks.map((remark) => (
          <Notice tone={remark.code.startsWith('many_') ? 'bad' : 'warn'}>{sayRemark(remark, lang)}</Notice>
        ))}
        <Facts
          facts={[
            [upload.kind, words.report.kinds[summary.kind]],
            [upload.platform, summary.preset && <code>{summary.preset}</code>],
            [upload.savedMapping, choices.mapping],
            [words.report.data, <Time at={summary.exported_at} />],
          ]}
        />
        <Aside>
          {missingEvidence(loaded)
            .map((remark) => sayRemark(remark, lang))
            .join(' ')}
        </Aside>
        <Form
          class="stack"
          action="date"
          sends={{ previewed: JSON.stringify(choices), unusual: summary.unusual ? 'yes' : undefined }}
        >
          <DateFields choices={choices} needsDate={summary.needs_date} />
          <div class="row">
            <button type="submit" class="primary" formaction={withQuery(here, { do: 'load' })}>
              {summary.unusual ? upload.importAnyway : upload.import}
            </button>
            <button type="submit" formaction={withQuery(here, { do: 'discard' })}>
              {upload.discard}
            </button>
          </div>
        </Form>
      </Card>

      <Card
        flush
        title={upload.reading}
        beside={
          <a class="small" href={withQuery(here, { edit: 1 })}>
            {upload.edit}
          </a>
        }
      >
        <Table
          rows={summary.columns.filter(({ field }) => field !== null)}
          columns={[
            [upload.column, ({ column }) => column],
            [upload.readAs, ({ field }) => entryOf(say.recordField, field ?? '') ?? <code>{field}</code>],
            [upload.examples, ({ example }) => example ?? '–'],
          ]}
        />
        {ignored.length > 0 && (
          <Empty>
            {upload.ignored}: {ignored.join(', ')}
          </Empty>
        )}
      </Card>
    </>
  );
}

async function view(visit: ShopVisit): Promise<VNode> {
  const { say, query, call, shop } = visit;
  const upload = await opened(visit);
  const { choices } = upload;
  const result = await upload.preview();
  const isRefused = result instanceof FileRefused;
  const faults = isRefused ? result.faults : [];
  const isMisdated = faults.some(
    (fault) => 'code' in fault && ['future_export', 'complete_needs_orders'].includes(fault.code),
  );
  const isMapping = isRefused || query.edit !== undefined;
  const title = isMapping ? say.upload.mapTitle : say.upload.previewTitle;
  return (
    <Layout name={isMapping ? 'mapping' : 'preview'} title={title} section="import">
      <Heading
        title={title}
        lead={
          <>
            <strong>{upload.file_name}</strong> · {say.upload.nothingStored}
          </>
        }
      />
      <Faults faults={faults} />
      {isMisdated ? (
        <Form class="card stack" action="date">
          <DateFields choices={choices} />
        </Form>
      ) : isMapping ? (
        <MappingForm
          format={choices.format}
          faults={faults}
          reading={isRefused ? undefined : result.columns}
          sample={await upload.sample()}
          saved={await savedMappings(call, shop.id)}
        />
      ) : (
        <Preview summary={result} choices={choices} />
      )}
    </Layout>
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

/** Keeps what a form has chosen, and goes on to the preview. */
const choosing =
  (change: (visit: ShopVisit, choices: UploadChoices) => Promise<object> | object) =>
  async (visit: ShopVisit): Promise<string> => {
    const { choices, choose } = await opened(visit);
    await choose(parseInput(UploadChoices, { ...choices, ...(await change(visit, choices)) }));
    return withQuery(visit.here, { edit: null });
  };

export const previewPage: Page = {
  path: '/import/:upload_id',
  view,
  actions: {
    map: choosing((visit, { format }) => ({ format: formatFrom(visit, format), mapping: undefined })),
    saved: choosing(async ({ call, shop, form: { mapping } }) => ({
      mapping,
      format: (await savedMappings(call, shop.id)).find(({ name }) => name === mapping)?.format,
    })),
    date: choosing(datingFrom),
    async load(visit) {
      const { form, to, here } = visit;
      const { load, choose } = await opened(visit);
      const previewed = parseInput(UploadChoices, parseJson(form.previewed));
      const choices = parseInput(UploadChoices, { ...previewed, ...datingFrom(visit, previewed) });
      const isAsPreviewed =
        choices.exported_at === previewed.exported_at && choices.complete === previewed.complete;
      await choose(choices);
      const { dry_run } = await load(choices, isAsPreviewed && form.unusual !== undefined);
      return dry_run ? here : to.page('orders', { done: 'imported' });
    },
    async discard(visit) {
      await (await opened(visit)).discard();
      return visit.to.page('import');
    },
  },
};
