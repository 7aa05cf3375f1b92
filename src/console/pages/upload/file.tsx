import { randomUUID } from 'node:crypto';
import multipart, { type MultipartFile } from '@fastify/multipart';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { ShipwatchError } from '../../../domain/common/errors.js';
import { ReasonError } from '../../../domain/common/reasons.js';
import { shortTime } from '../../../domain/common/time.js';
import type { LoggedCounts } from '../../../domain/imports/import-summary.js';
import { MOST_FILES_A_DROP } from '../../../domain/imports/upload.js';
import { MAX_FILE_BYTES } from '../../../operations/imports/imports.js';
import type { OpenUpload } from '../../../operations/imports/uploads.js';
import { holdUpload, openDrop } from '../../../operations/imports/uploads.js';
import type { Page } from '../../page.js';
import { Card } from '../../parts/basics.js';
import { DataAges } from '../../parts/data.js';
import { Confirmed, Form } from '../../parts/fields.js';
import { Heading, Layout } from '../../parts/layout.js';
import { withQuery } from '../../paths.js';
import type { ShopVisit } from '../../visit.js';

const sent = new WeakMap<FastifyRequest, { first: MultipartFile; rest: AsyncIterator<MultipartFile> }>();

/** Lets these pages take a file. It is read only as far as its start, so the CSRF token is checked before it is used. */
export async function acceptFiles(app: FastifyInstance): Promise<void> {
  // One byte more than is allowed, so that a longer file is refused and never taken as whole.
  await app.register(multipart, {
    limits: { fileSize: MAX_FILE_BYTES + 1, files: MOST_FILES_A_DROP + 1, fields: 8 },
  });
  app.addHook('preValidation', async (request) => {
    if (!request.isMultipart()) return;
    const rest = request.files();
    const part: MultipartFile | undefined = (await rest.next()).value;
    if (!part) return;
    sent.set(request, { first: part, rest });
    const fields = Object.values(part.fields).flat();
    request.body = Object.fromEntries(
      fields.flatMap((each) => (each?.type === 'field' ? [[each.fieldname, each.value]] : [])),
    );
  });
  // A browser reads the answer only once it has sent everything, so what a refusal left unread is thrown away.
  app.addHook('onResponse', async ({ raw }) => void raw.unpipe().resume());
}

/** Keeps the files that a form has sent. If one is refused, none is kept. */
export async function holdFiles(
  { call, shop, reply }: ShopVisit,
  dropId: string,
  room = MOST_FILES_A_DROP,
): Promise<OpenUpload[]> {
  const parts = sent.get(reply.request);
  if (!parts) throw new ShipwatchError('VALIDATION_FAILED', 'No file was sent.', { fields: ['file'] });
  const held: OpenUpload[] = [];
  try {
    for (let part: MultipartFile | undefined = parts.first; part; part = (await parts.rest.next()).value) {
      if (held.length === room)
        throw new ReasonError('VALIDATION_FAILED', { code: 'too_many_files', most: room });
      const name = part.filename.replace(/\p{Cc}/gu, '').slice(0, 200);
      held.push(await holdUpload(call, shop.id, dropId, part.file, name));
    }
    return held;
  } catch (error) {
    if (held.length > 0) await (await openDrop(call, shop.id, dropId)).discard(held);
    if (error instanceof Error && 'code' in error && error.code === 'FST_FILES_LIMIT')
      throw new ReasonError('VALIDATION_FAILED', { code: 'too_many_files', most: room });
    throw error;
  }
}

export const filePage: Page = {
  path: '/import',
  async view({ ask, say, words, may, shop }) {
    const { upload } = say;
    const undoable = (await ask('listImports', { limit: 100 })).items
      .filter(({ can_undo }) => can_undo)
      .reverse();
    const last = undoable.at(-1);
    const names = undoable.map(({ file_name, kind }) => file_name ?? words.report.kinds[kind]).join(', ');
    const total = (name: keyof LoggedCounts): number =>
      undoable.reduce((sum, { counts }) => sum + (counts?.[name] ?? 0), 0);
    return (
      <Layout name="upload" title={say.today.upload} section="import">
        <Heading title={say.today.upload} lead={upload.lead} />
        {may('importFile') ? (
          <Form class="card stack" action="upload" enctype="multipart/form-data">
            <label class="field">
              {upload.drop}
              <input type="file" name="file" multiple required />
            </label>
            <div>
              <button type="submit" class="primary">
                {upload.next}
              </button>
            </div>
          </Form>
        ) : (
          <p class="card">{upload.notAdmin}</p>
        )}
        <Card>
          <DataAges freshness={shop.freshness} />
          {may('undoImport') && last && (
            <Confirmed
              action="undo"
              ask={upload.undo}
              sends={{ import_id: last.import_id }}
              warning={`${upload.undoWarning(names, shortTime(last.loaded_at))} ${last.counts ? upload.undoCounts(total('read'), total('created'), total('updated') + total('absent')) : ''}`}
              yes={upload.undoConfirm}
            />
          )}
        </Card>
      </Layout>
    );
  },
  actions: {
    async upload(visit) {
      const dropId = randomUUID();
      await holdFiles(visit, dropId);
      return visit.to.page(`import/${dropId}`);
    },
    async undo({ ask, here, form }) {
      await ask('undoImport', { import_id: form.import_id });
      return withQuery(here, { done: 'undone' });
    },
  },
};
