import { z } from 'zod';
import { text } from '../domain/common/text.js';
import { Instant, TimeZone } from '../domain/common/time.js';
import { ExportFormat } from '../domain/imports/export-format.js';
import { FileSample, ImportEntry, ImportSummary, UndoSummary } from '../domain/imports/import-summary.js';
import { RecordKind } from '../domain/imports/records.js';
import { ANY_ROLE, type Endpoint, pageFields, shopField } from './endpoint.js';

const Validation = z.object({
  valid: z.boolean(),
  record_count: z.int(),
  issues: z.array(
    z.object({
      record: z.int().describe('Counted from 0.'),
      field: z.string().nullable(),
      message: z.string(),
    }),
  ),
});

const Pairs = z.array(text(500).regex(/^[^=]+=.+$/, 'must look like NAME=VALUE')).optional();
const Meanings = z.array(text(500).regex(/=.+$/, 'must look like WORD=STATUS')).optional();

const formatFields = {
  ...ExportFormat.pick({
    kind: true,
    preset: true,
    encoding: true,
    date_order: true,
    decimal: true,
    file_tz: true,
    unquoted: true,
    trust_dates: true,
  }).shape,
  map: Pairs.describe('FIELD=COLUMN'),
  status: Meanings.describe('WORD=STATUS'),
  fulfillment: Meanings.describe('WORD=STATUS, for the fulfilment column alone.'),
  mark: z
    .array(text(500).regex(/^\w+:[^=]+=/, 'must look like MARK:COLUMN=WORD'))
    .optional()
    .describe('MARK:COLUMN=WORD'),
  mapping: text(100).optional().describe('The name of a saved mapping.'),
  mapping_json: text(8000).optional().describe('A whole mapping, as JSON.'),
};

export const importEndpoints = {
  validateRecords: {
    method: 'POST',
    path: '/v1/records/validate',
    summary: 'Check records, and store nothing',
    roles: ANY_ROLE,
    readOnly: true,
    input: z.strictObject({
      ...shopField,
      records: z.array(z.unknown()).max(10_000),
      kind: RecordKind.default('orders'),
    }),
    output: Validation,
  },
  validateFile: {
    method: 'POST',
    path: '/v1/records/validate-file',
    summary: 'Check an export, and store nothing',
    roles: ANY_ROLE,
    readOnly: true,
    upload: true,
    input: z.strictObject({ ...shopField, ...formatFields }),
    output: Validation,
  },
  sampleFile: {
    method: 'POST',
    path: '/v1/imports/sample',
    summary: "Show an export's columns, each with some of its values, and store nothing",
    roles: ['admin'],
    readOnly: true,
    upload: true,
    input: z.strictObject({ ...shopField, ...formatFields }),
    output: FileSample,
  },
  importFile: {
    method: 'POST',
    path: '/v1/imports',
    summary: 'Load an export: all of it, or nothing',
    roles: ['admin'],
    upload: true,
    input: z.strictObject({
      ...shopField,
      ...formatFields,
      save_mapping: text(100).optional().describe('Keep the way that this file was read, under this name.'),
      exported_at: Instant.optional(),
      file_name: text(200).optional().describe('For the log of imports.'),
      complete: z
        .boolean()
        .optional()
        .describe(
          'The file holds every open order. If false, even an export of open orders only sets none aside.',
        ),
      ask_date: z.boolean().optional().describe('Store nothing if the file `needs_date`.'),
      dry_run: z.boolean().optional(),
      ask_first: z.boolean().optional().describe('Store nothing if the result would be `unusual`.'),
      trial_tz: TimeZone.optional().describe('A dry run for a shop that is yet to be made, in this zone.'),
    }),
    output: ImportSummary,
  },
  listImports: {
    method: 'GET',
    path: '/v1/imports',
    summary: "The shop's latest imports, newest first",
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, limit: pageFields.limit }),
    output: z.object({ items: z.array(ImportEntry) }),
  },
  undoImport: {
    method: 'POST',
    path: '/v1/imports/undo',
    summary: "Take back the shop's latest import",
    roles: ['admin'],
    input: z.strictObject({
      ...shopField,
      import_id: text(20)
        .optional()
        .describe('Refuse unless this is the one. It is needed to take back more than one in a row.'),
    }),
    output: UndoSummary,
  },
} as const satisfies Record<string, Endpoint>;
