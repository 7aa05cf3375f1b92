import { z } from 'zod';
import { OrderStatus, RecordKind } from './records.js';

/** What a person may say about an export, where the file itself does not tell. */
export const ExportFormat = z.strictObject({
  kind: RecordKind.optional().describe('What the rows are. By default, told from the headers.'),
  map: z.record(z.string().min(1), z.string().min(1)).optional().describe('Record field to column.'),
  statuses: z.record(z.string(), OrderStatus).optional().describe("The export's status word to ours."),
  encoding: z.string().min(1).optional().describe('Such as gbk or windows-1252. By default, UTF-8.'),
  date_order: z.enum(['dmy', 'mdy']).optional().describe('How to read 01/02/2026.'),
  decimal: z.enum(['.', ',']).optional().describe('The decimal mark, which settles 1.234 and 1,234.'),
});
export type ExportFormat = z.infer<typeof ExportFormat>;

/** How an export was read. */
export const ExportReading = z.object({
  kind: RecordKind,
  preset: z.string().nullable(),
  /** An ignored column has no example, as it may hold names or addresses. */
  columns: z.array(
    z.object({ column: z.string(), field: z.string().nullable(), example: z.string().nullable() }),
  ),
  /** The export drops an order once it ships, and never says so. */
  open_orders_only: z.boolean(),
  /** Data rows, the skipped ones included. */
  read: z.number().int(),
  skipped: z.number().int(),
  notes: z.array(z.string()),
});
export type ExportReading = z.infer<typeof ExportReading>;
