import { ENDPOINTS } from '../../contract/index.js';
import { parseInput } from '../../domain/common/text.js';
import { endUploads, findDrop } from '../../store/imports/uploads.js';
import type { Dropped } from './imports.js';
import { importTogether } from './imports.js';
// A file that the console holds while a person maps and previews it. Reading it is left to the import's own operations.

import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { ReasonError } from '../../domain/common/reasons.js';
import { someOf } from '../../domain/common/text.js';
import { HOUR_MS } from '../../domain/common/time.js';
import type { ExportFormat } from '../../domain/imports/export-format.js';
import type { FileSample, ImportSummary } from '../../domain/imports/import-summary.js';
import { FileRefused, refuseFile } from '../../domain/imports/refusal.js';
import type { Upload, UploadChoices } from '../../domain/imports/upload.js';
import { bytesOfUpload, insertUpload, saveChoices, type Uploader } from '../../store/imports/uploads.js';
import { mappingsOf } from '../../store/shops/shops.js';
import { shopOf } from '../access.js';
import type { Call } from '../context.js';
import { perform, requireRights } from '../index.js';
import { MAX_FILE_BYTES } from './imports.js';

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
  choose: (choices: UploadChoices) => Promise<void>;
}

/** The files that were uploaded together. */
export interface Drop {
  /** Those that still wait. */
  files: OpenUpload[];
  /** The names of those that were imported. */
  imported: string[];
  /** Does all of an import's work, and stores nothing. */
  preview: () => Promise<ImportSummary[] | FileRefused>;
  /** Imports each file with these choices, and remembers its mapping. False if it has become unusual since the preview. */
  load: (previewed: UploadChoices[], wasUnusual: boolean) => Promise<boolean>;
  discard: (files: Upload[]) => Promise<unknown>;
}

const bytesOf = ({ db, secret }: Call, id: string): Readable =>
  Readable.from(bytesOfUpload(db, secret, id, gone()));

function openUpload(call: Call, shop: string, upload: Upload): OpenUpload {
  return {
    ...upload,
    sample: (format = upload.choices.format) =>
      orRefusal(
        perform({ ...call, file: bytesOf(call, upload.id) }, 'sampleFile', {
          shop,
          mapping_json: JSON.stringify(format),
        }),
      ),
    choose: (choices) => saveChoices(call.db, upload.id, choices),
  };
}

/** Only whoever uploaded the files can open them. */
export async function openDrop(call: Call, shop: string, dropId: string): Promise<Drop> {
  const uploads = await findDrop(call.db, await uploaderOf(call, shop), dropId);
  // A drop expires as a whole, so that a part of it never passes for all.
  if (uploads.length === 0 || uploads.some(({ expires_at }) => expires_at < new Date())) throw gone();
  const files = uploads.filter(({ ended }) => !ended).map((upload) => openUpload(call, shop, upload));
  const dropped = (
    { id, file_name }: Upload,
    { format, exported_at, complete }: UploadChoices,
    options: object,
  ): Dropped => ({
    open: () => bytesOf(call, id),
    input: parseInput(ENDPOINTS.importFile.input, {
      mapping_json: JSON.stringify(format),
      file_name: file_name || undefined,
      exported_at,
      complete,
      ...options,
    }),
  });
  const idsOf = (some: Upload[]): string[] => some.map(({ id }) => id);

  return {
    files,
    imported: uploads.flatMap(({ ended, file_name }) => (ended === 'imported' ? file_name : [])),
    preview: async () =>
      orRefusal(
        importTogether(
          call,
          await shopOf(call, shop),
          files.map((file) => dropped(file, file.choices, { dry_run: true })),
        ),
      ),
    discard: (some) => endUploads(call.db, idsOf(some), 'discarded'),
    async load(previewed, wasUnusual) {
      const all: Dropped[] = [];
      for (const [place, file] of files.entries()) {
        const choices = previewed[place] ?? file.choices;
        const columns = Object.keys(choices.format).length > 0 && (await file.sample(choices.format));
        const save_mapping =
          columns && !(columns instanceof FileRefused) ? mappingNameOf(columns) : undefined;
        all.push(dropped(file, choices, { save_mapping, ask_first: !wasUnusual }));
      }
      // In the import's own transaction, so that a form which comes twice imports once.
      const summaries = await importTogether(call, await shopOf(call, shop), all, async (tx) => {
        if (!(await endUploads(tx, idsOf(files), 'imported'))) throw gone();
      });
      return summaries.every(({ dry_run }) => !dry_run);
    },
  };
}

/** Keeps a file in a drop, with the mapping that was last used for the same columns, if there is one. */
export async function holdUpload(
  call: Call,
  shop: string,
  drop_id: string,
  file: Readable,
  file_name: string,
): Promise<OpenUpload> {
  const expires_at = new Date(Date.now() + UPLOAD_LIFE_MS);
  const row = { ...(await uploaderOf(call, shop)), drop_id, file_name, expires_at };
  const id = await insertUpload(call.db, call.secret, row, withinLimit(file));
  const upload = openUpload(call, shop, { id, file_name, choices: { format: {} }, ended: null, expires_at });
  const saved = await mappingsOf(call.db, shop);
  // The columns cannot be read without the encoding, so each one that the shop has used is tried.
  for (const encoding of new Set(saved.map(({ format }) => format.encoding))) {
    const sample = await upload.sample({ encoding });
    const known =
      sample instanceof FileRefused ? undefined : saved.find(({ name }) => name === mappingNameOf(sample));
    if (!known || known.format.encoding !== encoding) continue;
    upload.choices = { format: known.format, mapping: known.name };
    await upload.choose(upload.choices);
    break;
  }
  return upload;
}

export async function savedMappings(call: Call, shop: string): ReturnType<typeof mappingsOf> {
  return mappingsOf(call.db, (await uploaderOf(call, shop)).shop_id);
}
