import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { sampleExport } from '../../../src/sources/files/sample.js';
import { withSpooled } from '../../../src/sources/files/spool.js';
import { read, refusal, streamOf, workbook } from './harness.js';

const HEADER = ['order_id', 'status', 'paid_at', 'sku', 'quantity'];
const DAY = '2026-09-10 09:00';
const csv = (...rows) => `${rows.map((cells) => cells.join(',')).join('\n')}\n`;
const sheets = (named) =>
  writeXlsx(Object.entries(named).map(([sheet, data]) => ({ sheet, data }))).toBuffer();
const linesOf = ({ lines }) => lines.map(({ order_id, quantity, sku }) => `${order_id} ${quantity} ${sku}`);
const idsOf = ({ orders }) => orders.map(({ order_id }) => order_id);
const sample = (file) => withSpooled(streamOf(file), (spooled) => sampleExport(spooled, {}));

describe("an order's later lines", () => {
  const LINES = ['A 1 CUP', 'A 2 POT', 'B 3 CUP'];

  test.each([
    ['with its number', 'A'],
    ['with no number', ''],
  ])('may be blank, %s', async (_name, id) => {
    const result = await read(
      csv(HEADER, ['A', 'paid', DAY, 'CUP', 1], [id, '', '', 'POT', 2], ['B', 'paid', DAY, 'CUP', 3]),
    );
    expect([idsOf(result), linesOf(result)]).toEqual([['A', 'B'], LINES]);
  });

  test('may be blank in a file of items', async () => {
    expect(linesOf(await read('order_id,sku,quantity\nA,CUP,1\n,POT,2\nB,CUP,3\n'))).toEqual(LINES);
  });

  test('are not confused with an order that has lost its number', async () => {
    const file = csv(HEADER, ['A', 'shipped', DAY, 'CUP', 1], ['', '', DAY, 'POT', 2]);
    expect(await refusal(file)).toMatch(/Line 3, column "order_id": the value is empty/);
  });
});

test('a merged cell is read beside every row that it spans, of one order or of several', async () => {
  const down = (value, rowSpan) => ({ value, rowSpan });
  const file = await workbook([
    HEADER,
    [down('A', 2), down('paid', 3), down(DAY, 3), 'CUP', 1],
    [null, null, null, 'POT', 2],
    ['B', null, null, 'CUP', 3],
    ['C', 'unpaid', null, 'CUP', 4],
  ]);
  const result = await read(file);
  const paid_at = Date.parse(`${DAY}Z`);
  expect(result.orders).toMatchObject([{ paid_at }, { status: 'paid', paid_at }, { paid_at: null }]);
  expect(linesOf(result)).toEqual(['A 1 CUP', 'A 2 POT', 'B 3 CUP', 'C 4 CUP']);
});

describe('several sheets', () => {
  const order = (id, day = DAY) => [id, 'paid', day, 'CUP', 1];

  test('are all read, each by its own header, and a date on one settles those of another', async () => {
    const result = await read(
      await sheets({
        Summary: [['paid', 2]],
        Early: [HEADER, order('A1', '01/09/2026')],
        Late: [['Late orders'], HEADER.toReversed(), order('A2', '21/09/2026').toReversed()],
      }),
    );
    expect(result.orders.map(({ paid_at }) => new Date(paid_at).toISOString().slice(0, 10))).toEqual([
      '2026-09-01',
      '2026-09-21',
    ]);
    expect(result.notes).toContain('The sheet "Summary" holds something else, and was not read.');
  });

  test('give an order that two of them hold its lines once', async () => {
    const file = await sheets({ All: [HEADER, order('A1')], Open: [HEADER, order('A1')] });
    expect(linesOf(await read(file))).toEqual(['A1 1 CUP']);
  });

  test.each([
    ['no header', [order('A2')]],
    ['a part of the header', [['order_id', 'Stand', 'paid_at'], order('A2')]],
  ])('are refused if one holds orders under %s', async (_name, rows) => {
    const file = await sheets({ One: [HEADER, order('A1')], Two: rows });
    expect(await refusal(file)).toContain('The sheet "Two" seems to hold orders');
  });

  test('name the sheet of a bad value', async () => {
    const file = await sheets({ One: [HEADER, order('A1')], Two: [HEADER, order('A2', 'soon')] });
    expect(await refusal(file)).toContain('Row 2 of the sheet "Two"');
  });
});

describe('a footer', () => {
  const body = csv(HEADER, ['A', 'paid', DAY, 'CUP', 1]);

  test.each([
    'Exported by Ann on 2026-09-11\n',
    'Printed: 2026-09-11,,,,',
    '导出时间：2026-09-11',
    'Summe,,,,1\n',
  ])('such as %j is skipped', async (footer) =>
    expect(await read(body + footer)).toMatchObject({ orders: [{ order_id: 'A' }], skipped: 1 }),
  );

  test.each(['PO 1234,,,,\n', `Ann's order,,${DAY},,\n`, 'B'])(
    'is not %j, which may be an order',
    async (row) => {
      expect(await refusal(body + row)).toMatch(/line 3/i);
    },
  );
});

describe('two columns of one name', () => {
  const file = (second) => `order_id,status,paid_at,status\nA,paid,${DAY},${second}\n`;

  test('are no doubt while they agree, and are told apart by number when they do not', async () => {
    expect(idsOf(await read(file('paid')))).toEqual(['A']);
    expect(await refusal(file('shipped'))).toContain('More than one column is called "status"');
    expect((await read(file('shipped'), { map: { status: 'status (2)' } })).orders).toMatchObject([
      { status: 'shipped' },
    ]);
  });

  test('are offered under those names', async () => {
    const names = (await sample(file('shipped'))).columns.map(({ column }) => column);
    expect(names).toEqual(['order_id', 'status (1)', 'paid_at', 'status (2)']);
  });
});

test("a workbook's dates are shown as dates, and an empty cell is told of", async () => {
  const date = { value: new Date('2026-09-10T17:42:00Z'), format: 'dd/mm/yyyy hh:mm' };
  const file = await workbook([
    HEADER,
    ['A', 'paid', date, 'CUP', 46_000],
    ['B', 'paid', null, 'CUP', 46_000],
  ]);
  expect((await sample(file)).columns.slice(2)).toEqual([
    { column: 'paid_at', values: ['2026-09-10 17:42:00'], has_empty: true },
    { column: 'sku', values: ['CUP'] },
    { column: 'quantity', values: ['46000'] },
  ]);
  expect((await read(file)).columns[2].example).toBe('2026-09-10 17:42:00');
});

describe('an archive', () => {
  const file = Buffer.from(csv(HEADER, ['A', 'paid', '13/09/2026', 'CUP', 1]));

  test('with one export is opened', async () => {
    for (const packed of [gzipSync(file), zipSync({ 'out/orders.csv': file, '__MACOSX/._orders.csv': file })])
      expect((await read(packed)).orders).toEqual((await read(file)).orders);
  });

  test('with anything else, or one that is cut short, is to be unpacked', async () => {
    const book = await workbook([HEADER]);
    for (const packed of [
      zipSync({ a: file, b: file }),
      zipSync({ 'a.xlsx': book }),
      gzipSync(book),
      gzipSync(file).subarray(0, -9),
    ])
      expect(await refusal(packed)).toContain('unpack it');
  });

  test('that says it holds over 1 GiB is refused unread', async () => {
    const packed = Buffer.from(zipSync({ 'orders.csv': file }));
    packed.writeUInt32LE(2 ** 30 + 1, packed.indexOf('PK\x01\x02') + 24);
    expect(await refusal(packed, {}, 'TOO_LARGE')).toContain('1 GiB');
  });
});

test('a PDF is called one', async () => {
  expect(await refusal(Buffer.from('%PDF-1.7\n\xe2\xe3', 'latin1'))).toContain('This is a PDF');
});

describe('dates that a spreadsheet has half converted', () => {
  const two = (number) => String(number).padStart(2, '0');
  /** Each takes a date that was written with its month first, and gives what the spreadsheet saves. */
  const SPREADSHEETS = {
    'puts the day first': (month, day) =>
      day > 12 ? `${two(month)}/${day}/2026` : `2026-${two(day)}-${two(month)}`,
    'puts the year first': (month, day) =>
      day > 12 ? `${two(month)}/${day}/26` : `20${two(month)}-${two(day)}-26`,
    'changes only the spelling': (month, day) => `${two(month)}/${two(day)}/${day > 12 ? 26 : 2026}`,
  };
  const fileOf = (dates) => csv(HEADER.slice(0, 3), ...dates.map((date, at) => [`A${at}`, 'paid', date]));

  test.each(Object.entries(SPREADSHEETS))('are read right or refused, where it %s', async (_name, save) => {
    const runsOfDays = fc.record({
      first: fc.integer({ min: 0, max: 270 }),
      length: fc.integer({ min: 22, max: 90 }),
    });
    const property = fc.asyncProperty(runsOfDays, async ({ first, length }) => {
      const days = Array.from({ length }, (_, at) => new Date(Date.UTC(2026, 0, 1 + first + at)));
      const result = await read(
        fileOf(days.map((day) => save(day.getUTCMonth() + 1, day.getUTCDate()))),
      ).catch((error) => error);
      if (result instanceof Error)
        expect(result.faults).toMatchObject([{ code: 'half_converted', column: 'paid_at' }]);
      else expect(result.orders.map(({ paid_at }) => paid_at)).toEqual(days.map(Number));
    });
    await fc.assert(property, { seed: 28, numRuns: 60 });
  });

  test('are refused in a workbook, where the converted ones are numbers', async () => {
    const converted = { value: new Date('2026-05-09'), format: 'dd/mm/yyyy' };
    const file = await workbook([HEADER, ['A', 'paid', '09/14/2026'], ['B', 'paid', converted]]);
    expect(await refusal(file)).toContain('"2026-05-09" in row 3, and "09/14/2026" in row 2');
  });

  test('are not seen in two spellings that fit together', async () => {
    expect(idsOf(await read(fileOf(['2026-09-05', '14/09/2026', '11 Sep 2026'])))).toHaveLength(3);
  });
});
