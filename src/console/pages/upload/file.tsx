import multipart, { type MultipartFile } from '@fastify/multipart';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { ShipwatchError } from '../../../domain/common/errors.js';
import { shortTime } from '../../../domain/common/time.js';
import { MAX_FILE_BYTES } from '../../../operations/imports.js';
import { holdUpload } from '../../../operations/uploads.js';
import type { Page } from '../../page.js';
import { Card } from '../../parts/basics.js';
import { DataAges } from '../../parts/data.js';
import { Confirmed, Form } from '../../parts/fields.js';
import { Heading, Layout } from '../../parts/layout.js';
import { withQuery } from '../../paths.js';

const files = new WeakMap<FastifyRequest, MultipartFile>();

/** Lets these pages take a file. It is read only as far as its start, so the CSRF token is checked before it is used. */
export async function acceptFiles(app: FastifyInstance): Promise<void> {
  // One byte more than is allowed, so that a longer file is refused and never taken as whole.
  await app.register(multipart, { limits: { fileSize: MAX_FILE_BYTES + 1, files: 1, fields: 5 } });
  app.addHook('preValidation', async (request) => {
    const part = request.isMultipart() && (await request.file());
    if (!part) return;
    files.set(request, part);
    const fields = Object.values(part.fields).flat();
    request.body = Object.fromEntries(
      fields.flatMap((each) => (each?.type === 'field' ? [[each.fieldname, each.value]] : [])),
    );
  });
  // A browser reads the answer only once it has sent everything, so what a refusal left unread is thrown away.
  app.addHook('onResponse', async ({ raw }) => void raw.unpipe().resume());
}

export const filePage: Page = {
  path: '/import',
  async view({ ask, say, words, may, shop }) {
    const { upload } = say;
    const last = (await ask('listImports')).items.find(({ can_undo }) => can_undo);
    return (
      <Layout name="upload" title={say.today.upload} section="import">
        <Heading title={say.today.upload} lead={upload.lead} />
        {may('importFile') ? (
          <Form class="card stack" action="upload" enctype="multipart/form-data">
            <label class="field">
              {upload.drop}
              <input type="file" name="file" required />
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
              warning={`${upload.undoWarning(last.file_name ?? words.report.kinds[last.kind], shortTime(last.loaded_at))} ${last.counts ? upload.undoCounts(last.counts.read, last.counts.created, last.counts.updated + last.counts.absent) : ''}`}
              yes={upload.undoConfirm}
            />
          )}
        </Card>
      </Layout>
    );
  },
  actions: {
    async upload({ call, shop, reply, to }) {
      const part = files.get(reply.request);
      if (!part) throw new ShipwatchError('VALIDATION_FAILED', 'No file was sent.', { fields: ['file'] });
      const name = part.filename.replace(/\p{Cc}/gu, '').slice(0, 200);
      return to.page(`import/${await holdUpload(call, shop.id, part.file, name)}`);
    },
    async undo({ ask, here, form }) {
      await ask('undoImport', { import_id: form.import_id });
      return withQuery(here, { done: 'undone' });
    },
  },
};
