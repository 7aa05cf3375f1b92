import Papa from 'papaparse';
import type { Download } from '../contract/endpoint.js';

export type Cell = string | number | null;

/** In both formats a cell that starts like a formula stays text. */
export async function spreadsheetOf(name: string, format: 'csv' | 'xlsx', rows: Cell[][]): Promise<Download> {
  if (format === 'csv') {
    // The byte order mark is how Excel knows that it is UTF-8.
    const csv = `\uFEFF${Papa.unparse(rows, { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ })}\r\n`;
    return { name: `${name}.csv`, type: 'text/csv; charset=utf-8', bytes: Buffer.from(csv) };
  }
  const { default: writeXlsx } = await import('write-excel-file/node');
  const cells = rows.map((row) =>
    row.map((value) => (typeof value === 'string' ? { value, type: String, format: '@' } : value)),
  );
  return {
    name: `${name}.xlsx`,
    type: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    bytes: new Uint8Array(await writeXlsx(cells, { stickyRowsCount: 1 }).toBuffer()),
  };
}
