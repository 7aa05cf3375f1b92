import type { Readable } from 'node:stream';
import multipart from '@fastify/multipart';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { MAX_FILE_BYTES } from '../../operations/imports.js';
import { perform } from '../../operations/index.js';
import { addPages, type Page, submit } from '../page.js';
import { Form } from '../parts/fields.js';
import { Heading, Layout } from '../parts/layout.js';
import { shopVisitOf } from '../visit.js';

const uploadPage: Page = {
  path: '/import',
  view: async ({ say }) => (
    <Layout name="upload" title={say.today.upload} section="import">
      <Heading title={say.today.upload} />
      <Form class="card stack" action="upload" enctype="multipart/form-data">
        <label class="field">
          {say.field.file}
          <input type="file" name="file" required />
        </label>
        <button type="submit" class="primary">
          {say.nav.import}
        </button>
      </Form>
    </Layout>
  ),
  actions: {
    async upload({ call, shop, reply, to }) {
      const file = reply.request.getDecorator<Readable | undefined>('upload');
      await perform({ ...call, file }, 'importFile', { shop: shop.id });
      return to.page('orders');
    },
  },
};

/** Reads up to the file, which comes last in the form: the CSRF token is checked before any of it is used. */
async function readFields(request: FastifyRequest): Promise<void> {
  const part = await request.file();
  const parts = Object.values(part?.fields ?? {}).flat();
  request.body = Object.fromEntries(
    parts.flatMap((each) => (each?.type === 'field' ? [[each.fieldname, each.value]] : [])),
  );
  request.setDecorator('upload', part?.file);
}

/** A browser reads the answer only once it has sent everything, so what a refusal left unread is thrown away. */
async function discardRest({ raw }: FastifyRequest): Promise<void> {
  raw.unpipe().resume();
}

export function addUpload(shopPages: FastifyInstance): void {
  shopPages.register(async (app) => {
    // One byte more than is allowed, so that the import refuses a longer file and never takes it as whole.
    await app.register(multipart, { limits: { fileSize: MAX_FILE_BYTES + 1, files: 1, fields: 20 } });
    app.decorateRequest('upload', undefined);

    addPages(app, [{ ...uploadPage, actions: undefined }], shopVisitOf);
    app.post('/import', { preValidation: readFields, onResponse: discardRest }, (_request, reply) =>
      submit(reply, shopVisitOf(reply), uploadPage),
    );
  });
}
