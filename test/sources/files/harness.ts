import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { zipSync } from 'fflate';
import { expect } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { remarkWithFlags } from '../../../src/domain/imports/remarks.js';
import { readExport } from '../../../src/sources/files/read-export.js';
import { withSpooled } from '../../../src/sources/files/spool.js';

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export const streamOf = (file) => (file instanceof Readable ? file : Readable.from([Buffer.from(file)]));

export const workbook = (rows) => writeXlsx(rows).toBuffer();

export async function read(file, options = {}) {
  const all = { orders: [], lines: [], stock: [], events: [] };
  const reading = await withSpooled(streamOf(file), (spooled) =>
    readExport(spooled, { timeZone: 'UTC', ...options }, async (batch) => {
      for (const key of Object.keys(all)) all[key].push(...batch[key]);
    }),
  );
  return { ...reading, notes: reading.remarks.map((remark) => remarkWithFlags(remark, 'A')), ...all };
}

/** The message that the file is refused with. */
export async function refusal(file, options = {}, code = 'VALIDATION_FAILED') {
  const error = await read(file, options).catch((thrown) => thrown);
  expect(error).toMatchObject({ code });
  return error.message;
}

/** A workbook whose one sheet has exactly this XML for its rows. */
export function workbookOfRows(rows) {
  const parts = {
    'xl/workbook.xml': '<workbook xmlns:r="r"><sheet name="One" r:id="1"/></workbook>',
    'xl/_rels/workbook.xml.rels':
      '<Relationships><Relationship Id="1" Type="/worksheet" Target="one.xml"/></Relationships>',
    'xl/one.xml': `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, Buffer.from(xml)])));
}
