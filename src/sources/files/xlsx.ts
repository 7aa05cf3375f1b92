import { posix } from 'node:path';
import yauzl from 'yauzl';
import { MAX_COLUMNS, MAX_UNPACKED_SHEET_BYTES } from './limits.js';
import type { Cell, Row, Table } from './table.js';
import { type Archive, damaged, entriesOf, type Visitor, visit, walk } from './xlsx-parts.js';

/** Each visible sheet. */
export async function* workbookTables(file: string): AsyncGenerator<Table> {
  const zip = await yauzl.openPromise(file, { autoClose: false }).catch(damaged);
  try {
    const archive = { zip, entries: await entriesOf(zip).catch(damaged) };
    const { sheets, textsPath, serialEpoch } = await readIndex(archive);
    const texts = textsPath ? await readTexts(archive, textsPath) : [];
    for (const { name, path } of sheets) {
      const remark =
        sheets.length > 1 ? { code: 'one_sheet' as const, count: sheets.length, name } : undefined;
      yield { unit: 'row', ragged: true, serialEpoch, remark, chunks: rowsOf(archive, path, texts) };
    }
  } finally {
    zip.close();
  }
}

async function readIndex(
  archive: Archive,
): Promise<{ sheets: { name: string; path: string }[]; textsPath?: string; serialEpoch: number }> {
  const paths = new Map<string | undefined, string>();
  const sheets: { name: string; path: string }[] = [];
  let textsPath: string | undefined;
  let serialEpoch = Date.UTC(1899, 11, 30);
  await visit(archive, 'xl/_rels/workbook.xml.rels', {
    open(_tag, { Id, Target, Type }) {
      if (!Target) return;
      const path = posix.resolve('/xl', Target).slice(1);
      if (Type?.endsWith('/worksheet')) paths.set(Id, path);
      if (Type?.endsWith('/sharedStrings') && archive.entries.has(path)) textsPath = path;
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
  return { sheets, textsPath, serialEpoch };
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

async function* rowsOf(archive: Archive, path: string, texts: string[]): AsyncGenerator<Row[]> {
  const rows: Row[] = [];
  const runs = textRuns();
  let row: Row = { position: 0, cells: [] };
  let cell = { column: 0, type: 'n', value: '', formula: false };

  /** TikTok's workbooks open the same row again for each of its cells. */
  function beginRow(position: number): void {
    if (position === row.position) return;
    if (row.cells.length > 0) rows.push(row);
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
      const { r, t = 'n' } = attributes;
      if (tag === 'row') beginRow(r ? Number(r) : row.position + 1);
      else if (tag === 'c')
        cell = { column: r ? columnOf(r) : row.cells.length, type: t, value: '', formula: false };
      else runs.open(tag, attributes);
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
  yield [row];
}

/** `C7` is column 2. */
function columnOf(reference: string): number {
  let column = 0;
  for (const letter of reference.replace(/\d+$/, '')) column = column * 26 + letter.charCodeAt(0) - 64;
  return column - 1;
}
