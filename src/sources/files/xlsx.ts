import { posix } from 'node:path';
import { MAX_COLUMNS, MAX_UNPACKED_SHEET_BYTES } from './limits.js';
import type { Cell, Row, Table } from './table.js';
import { mergeFiller } from './xlsx-merges.js';
import { type Archive, columnOf, damaged, type Visitor, visit, walk } from './xlsx-parts.js';

/** Other office files count too, so that they are not taken for an archive to unpack. */
export const isWorkbook = ({ entries }: Archive): boolean =>
  ['xl/workbook.xml', '[Content_Types].xml', 'mimetype'].some((name) => entries.has(name));

/** What the cells of every sheet refer to. */
interface Shared {
  texts: string[];
  dateStyles: Set<string>;
}

/** Each visible sheet. */
export async function* workbookTables(archive: Archive): AsyncGenerator<Table> {
  const { sheets, textsPath, stylesPath, serialEpoch } = await readIndex(archive);
  const shared = {
    texts: textsPath ? await readTexts(archive, textsPath) : [],
    dateStyles: stylesPath ? await readDateStyles(archive, stylesPath) : new Set<string>(),
  };
  for (const { name, path } of sheets) {
    const dateColumns = new Set<number>();
    const sheet = sheets.length > 1 ? name : undefined;
    const chunks = rowsOf(archive, path, shared, dateColumns);
    yield { unit: 'row', ragged: true, serialEpoch, dateColumns, sheet, chunks };
  }
}

interface Index {
  sheets: { name: string; path: string }[];
  textsPath?: string;
  stylesPath?: string;
  serialEpoch: number;
}

async function readIndex(archive: Archive): Promise<Index> {
  const paths = new Map<string | undefined, string>();
  const sheets: { name: string; path: string }[] = [];
  let textsPath: string | undefined;
  let stylesPath: string | undefined;
  let serialEpoch = Date.UTC(1899, 11, 30);
  await visit(archive, 'xl/_rels/workbook.xml.rels', {
    open(_tag, { Id, Target, Type }) {
      if (!Target) return;
      const path = posix.resolve('/xl', Target).slice(1);
      if (Type?.endsWith('/worksheet')) paths.set(Id, path);
      if (Type?.endsWith('/sharedStrings') && archive.entries.has(path)) textsPath = path;
      if (Type?.endsWith('/styles') && archive.entries.has(path)) stylesPath = path;
    },
  });
  await visit(archive, 'xl/workbook.xml', {
    open(tag, attributes) {
      if (/^(1|true)$/.test(attributes.date1904 ?? '')) serialEpoch = Date.UTC(1904, 0, 1);
      if (tag !== 'sheet' || (attributes.state ?? 'visible') !== 'visible') return;
      const path = paths.get(Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1]);
      if (path) sheets.push({ name: attributes.name ?? '', path });
    },
  });
  return { sheets, textsPath, stylesPath, serialEpoch };
}

/** Joins the runs of a text, leaving out the phonetic guides of Japanese Excel. */
function textRuns(): Required<Visitor> & { take(): string } {
  let joined = '';
  let phonetic = false;
  return {
    open(tag) {
      if (tag === 'rPh') phonetic = true;
    },
    close(tag, text) {
      if (tag === 'rPh') phonetic = false;
      if (tag === 't' && !phonetic) joined += text;
    },
    take() {
      const text = joined.replace(/_x([\da-fA-F]{4})_/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
      joined = '';
      return text;
    },
  };
}

async function readTexts(archive: Archive, path: string): Promise<string[]> {
  const texts: string[] = [];
  const runs = textRuns();
  await visit(archive, path, {
    open: runs.open,
    close: (tag, text) => (tag === 'si' ? texts.push(runs.take()) : runs.close(tag, text)),
  });
  return texts;
}

/** The ids of the number formats for dates and times that every spreadsheet has built in. */
const BUILT_IN_DATE = /^(1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8])$/;

/** A workbook holds a date as a number, and only its style tells it from any other. */
async function readDateStyles(archive: Archive, path: string): Promise<Set<string>> {
  const [formats, styles] = [new Set<string>(), new Set<string>()];
  let index: number | undefined;
  await visit(archive, path, {
    open(tag, { numFmtId = '', formatCode = '' }) {
      if (tag === 'numFmt' && /[ydh]/i.test(formatCode.replace(/"[^"]*"|\[[^[\]]*\]|\\./g, '')))
        formats.add(numFmtId);
      if (tag === 'cellXfs') index = 0;
      if (tag !== 'xf' || index === undefined) return;
      if (formats.has(numFmtId) || BUILT_IN_DATE.test(numFmtId)) styles.add(String(index));
      index++;
    },
  });
  return styles;
}

async function* rowsOf(
  archive: Archive,
  path: string,
  { texts, dateStyles }: Shared,
  dateColumns: Set<number>,
): AsyncGenerator<Row[]> {
  const fillMerged = await mergeFiller(archive, path);
  const rows: Row[] = [];
  const runs = textRuns();
  let row: Row = { position: 0, cells: [] };
  let cell = { column: 0, type: 'n', value: '', formula: false };

  /** TikTok's workbooks open the same row again for each of its cells. */
  function beginRow(position: number): void {
    if (position === row.position) return;
    if (row.cells.length > 0) rows.push(fillMerged(row));
    row = { position, cells: [] };
  }

  function finished(): Cell {
    const { type, value, formula } = cell;
    if (type === 'inlineStr') return runs.take();
    if (value === '') return formula && type !== 'str' ? '#FORMULA!' : '';
    if (type === 's') return texts[Number(value)] ?? damaged('a cell names a missing text');
    if (type === 'b') return value === '1' ? 'true' : 'false';
    return type === 'n' ? Number(value) : value;
  }

  const pieces = walk(archive, path, MAX_UNPACKED_SHEET_BYTES, {
    open(tag, attributes) {
      const { r, s = '', t = 'n' } = attributes;
      if (tag === 'row') beginRow(r ? Number(r) : row.position + 1);
      else if (tag === 'c')
        cell = { column: r ? columnOf(r) : row.cells.length, type: t, value: '', formula: false };
      else runs.open(tag, attributes);
      if (tag === 'c' && t === 'n' && dateStyles.has(s)) dateColumns.add(cell.column);
      if (cell.column >= MAX_COLUMNS) damaged('a row has too many cells');
    },
    close(tag, text) {
      if (tag === 'v') cell.value = text;
      else if (tag === 'f') cell.formula = true;
      else if (tag === 'c') row.cells[cell.column] = finished();
      else runs.close(tag, text);
    },
  });
  for await (const _ of pieces) yield rows.splice(0);
  yield [fillMerged(row)];
}
