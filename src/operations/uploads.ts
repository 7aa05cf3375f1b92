// A file that the console holds while a person maps and previews it. Reading it is left to the import's own operations.

import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { ReasonError } from '../domain/common/reasons.js';
import { someOf } from '../domain/common/text.js';
import { HOUR_MS } from '../domain/common/time.js';
import type { ExportFormat } from '../domain/imports/export-format.js';
import type { FileSample, ImportSummary } from '../domain/imports/import-summary.js';
import { FileRefused, refuseFile } from '../domain/imports/refusal.js';
import type { Upload, UploadChoices } from '../domain/imports/upload.js';
import { mappingsOf } from '../store/shops.js';
import {
  bytesOfUpload,
  deleteUpload,
  findUpload,
  insertUpload,
  saveChoices,
  type Uploader,
} from '../store/uploads.js';
import { shopOf } from './access.js';
import type { Call } from './context.js';
import { MAX_FILE_BYTES } from './imports.js';
import { perform, requireRights } from './index.js';

const UPLOAD_LIFE_MS = HOUR_MS;

const gone = (): Error => new ReasonError('NOT_FOUND', { code: 'upload_gone' });

async function uploaderOf(call: Call, shop: string): Promise<Uploader> {
  requireRights(call, 'importFile');
  return { shop_id: (await shopOf(call, shop)).id, member_id: call.caller.member_id };
}

async function* withinLimit(file: Readable): AsyncGenerator<Buffer> {
  let size = 0;
  // The request still needs its answer, so a refusal leaves it open.
  for await (const chunk of file.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw refuseFile({ code: 'too_many_bytes' });
    yield chunk;
  }
}

/** A refusal of the file is an answer here, since the person can go on to say how it is read. */
function orRefusal<T>(reading: Promise<T>): Promise<T | FileRefused> {
  return reading.catch((error: unknown) => (error instanceof FileRefused ? error : Promise.reject(error)));
}

/** Files with the same columns get the same name, by which their mapping is found again. */
function mappingNameOf({ columns }: FileSample): string {
  const names = columns.map(({ column }) => column);
  const digest = createHash('sha256').update(JSON.stringify(names)).digest('hex');
  return `${[...someOf(names, 3)].slice(0, 40).join('')} (${digest.slice(0, 8)})`;
}

export interface OpenUpload extends Upload {
  sample: (format?: ExportFormat) => Promise<FileSample | FileRefused>;
  /** Does all of an import's work, and stores nothing. */
  preview: () => Promise<ImportSummary | FileRefused>;
  choose: (choices: UploadChoices) => Promise<void>;
  /** Imports it as it was previewed, and remembers its mapping. A `dry_run` comes back if it has become unusual since. */
  load: (previewed: UploadChoices, wasUnusual: boolean) => Promise<ImportSummary>;
  discard: () => Promise<void>;
}

/** Only whoever uploaded a file can open it. */
export async function openUpload(call: Call, shop: string, id: string): Promise<OpenUpload> {
  const { db, secret } = call;
  const upload = await findUpload(db, await uploaderOf(call, shop), id);
  if (!upload) throw gone();
  const withFile = (): Call => ({ ...call, file: Readable.from(bytesOfUpload(db, secret, id, gone())) });
  const sample: OpenUpload['sample'] = (format = upload.choices.format) =>
    orRefusal(perform(withFile(), 'sampleFile', { shop, mapping_json: JSON.stringify(format) }));
  const run = ({ format, exported_at, complete }: UploadChoices, options: object): Promise<ImportSummary> =>
    perform(withFile(), 'importFile', {
      shop,
      mapping_json: JSON.stringify(format),
      file_name: upload.file_name || undefined,
      exported_at,
      complete,
      ...options,
    });
  return {
    ...upload,
    sample,
    preview: () => orRefusal(run(upload.choices, { dry_run: true })),
    choose: (choices) => saveChoices(db, id, choices),
    discard: () => deleteUpload(db, id),
    async load(previewed, wasUnusual) {
      const columns = Object.keys(previewed.format).length > 0 && (await sample(previewed.format));
      const save_mapping = columns && !(columns instanceof FileRefused) ? mappingNameOf(columns) : undefined;
      const summary = await run(previewed, { save_mapping, ask_first: !wasUnusual });
      if (!summary.dry_run) await deleteUpload(db, id);
      return summary;
    },
  };
}

/** Keeps a file, with the mapping that was last used for the same columns, if there is one. Gives its id. */
export async function holdUpload(
  call: Call,
  shop: string,
  file: Readable,
  file_name: string,
): Promise<string> {
  const expires_at = new Date(Date.now() + UPLOAD_LIFE_MS);
  const row = { ...(await uploaderOf(call, shop)), file_name, expires_at };
  const id = await insertUpload(call.db, call.secret, row, withinLimit(file));
  const [upload, saved] = await Promise.all([openUpload(call, shop, id), mappingsOf(call.db, shop)]);
  // The columns cannot be read without the encoding, so each one that the shop has used is tried.
  for (const encoding of new Set(saved.map(({ format }) => format.encoding))) {
    const sample = await upload.sample({ encoding });
    const known =
      sample instanceof FileRefused ? undefined : saved.find(({ name }) => name === mappingNameOf(sample));
    if (!known || known.format.encoding !== encoding) continue;
    await upload.choose({ format: known.format, mapping: known.name });
    break;
  }
  return id;
}

export async function savedMappings(call: Call, shop: string): ReturnType<typeof mappingsOf> {
  return mappingsOf(call.db, (await uploaderOf(call, shop)).shop_id);
}
