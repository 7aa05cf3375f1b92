import { PassThrough, Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_ROW_CHARS } from '../../../src/sources/files/limits.js';
import { readExport } from '../../../src/sources/files/read-export.js';
import { withSpooled } from '../../../src/sources/files/spool.js';
import { read, refusal, streamOf, workbook } from './harness.js';

const HEADER = 'order_id,status,paid_at';
const PLAIN = `${HEADER}\nA1,paid,2026-09-20 09:00:00\nA2,unpaid,\n`;
const RECORDS = [
  { order_id: 'A1', status: 'paid', paid_at: '2026-09-20T09:00:00Z' },
  { status: 'unpaid', order_id: 'A2', paid_at: null, customer: { name: 'Private' } },
];
const rows = (count, row) => Array.from({ length: count }, (_, index) => row(index)).join('\n');

describe('formats', () => {
  test.each(
    Object.entries({
      'a byte-order mark and CRLF': `\ufeff${PLAIN.replaceAll('\n', '\r\n')}`,
      'old Mac line ends': PLAIN.replaceAll('\n', '\r'),
      'semicolons under a sep= line': `sep=;\n${PLAIN.replaceAll(',', ';')}`,
      tabs: PLAIN.replaceAll(',', '\t'),
      'a title, empty rows and totals': `Orders, by day, all\n\n${PLAIN},,\n \nTotal,,\n`,
      'headers as words': PLAIN.replace(HEADER, 'Order ID, STATUS ,Paid At'),
      'a JSON list': JSON.stringify(RECORDS, null, 2),
      'JSON under records': JSON.stringify({ shop: 'A', records: RECORDS }),
      'JSON Lines': RECORDS.map((record) => JSON.stringify(record)).join('\r\n\r\n'),
    }),
  )('%s gives the same orders', async (_name, file) => {
    expect((await read(file)).orders).toEqual((await read(PLAIN)).orders);
  });

  test('any text survives quoting, wherever the stream is cut', async () => {
    const names = fc.array(fc.string({ unit: fc.constantFrom('a', '茶', '🍵', ',', '"', '\n', ' ') }), {
      minLength: 1,
    });
    await fc.assert(
      fc.asyncProperty(names, fc.integer({ min: 1, max: 9 }), async (list, size) => {
        const padding = `order_id,sku,name\r\n${' '.repeat(66_000)}\r\n`;
        const bytes = Buffer.from(list.map((name) => `A,S,"${name.replaceAll('"', '""')}"`).join('\r\n'));
        const pieces = [Buffer.from(padding)];
        for (let at = 0; at < bytes.length; at += size) pieces.push(bytes.subarray(at, at + size));
        const { lines } = await read(Readable.from(pieces));
        expect(lines.map((line) => line.name)).toEqual(list.map((name) => name.trim() || null));
      }),
      { seed: 2, numRuns: 50 },
    );
  });

  test('a JSON key that first appears late in the file is read', async () => {
    const early = rows(9000, (index) => `{"order_id":"A${index}","status":"unpaid"}`);
    const { orders } = await read(`${early}\n${JSON.stringify({ ...RECORDS[0], order_id: 'last' })}`);
    expect(orders.at(-1).paid_at).toBe(Date.parse(RECORDS[0].paid_at));
  });

  test('a sheet that holds something else is passed over, with a note', async () => {
    const file = await workbook([
      { sheet: 'Notes', data: [['Read me']] },
      {
        sheet: 'Stock',
        data: [
          ['sku', null, 'available'],
          [1001, null, -3],
        ],
      },
    ]);
    expect(await read(file)).toMatchObject({
      stock: [{ sku: '1001', available: -3 }],
      notes: ['Of 2 sheets, only "Stock" was read.'],
    });
  });

  test('GBK is refused as UTF-8, naming --encoding, and read with it', async () => {
    const file = Buffer.concat([Buffer.from('order_id,sku,name\nA,S,'), Buffer.from('b2e8b1ad', 'hex')]);
    expect(await refusal(file)).toContain('--encoding');
    expect((await read(file, { encoding: 'gbk' })).lines[0].name).toBe('茶杯');
    expect(await refusal(file, { encoding: 'klingon' })).toContain('--encoding klingon');
  });

  test.each([
    ['an empty file', '', /empty/],
    ['a web page', '<html>Sign in</html>', /web page/],
    ['an old workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /\.xls/],
    ['a cut-off workbook', 'PK\x03\x04rest', /XLSX/],
    ['cut-off JSON', '[{"order_id":"A","status":"paid"},{"order_id"', /cut short at record 2/],
    ['a cut-off row', `${PLAIN}A3,paid`, /ends early, at line 4/],
    ['a short row', `${PLAIN}A3,paid\n`, /Line 4 has 2 cells/],
    ['an unquoted separator', 'order_id,status,amount\nA,paid,1,234.50', /Line 2 has 4 cells/],
    ['an open quote', `${PLAIN}"A3,paid,\nA4,paid,`, /Line 4.*quote/],
    ['a NUL byte', `${PLAIN}A\0,paid,`, /Line 4.*NUL/],
    ['a NUL in JSON', '{"order_id":"A","sku":"S","name":"\\u0000"}', /Record 1.*NUL/],
    ['a long id', `${HEADER}\n${'A'.repeat(201)},paid,`, /over 200/],
    ['an id saved as a decimal', `${HEADER}\n1001.0,paid,`, /decimal/],
    ['a doubled column', 'order_id,status,Status\nA,paid,shipped', /More than one column/],
    ['an order that contradicts itself', `${HEADER}\nA,paid,\nA,shipped,`, /Line 3.*line 2/],
    ['a fraction of a unit', 'order_id,sku,quantity\nA,S,1.5', /whole number/],
  ])('%s is refused with its cause', async (_name, file, cause) => {
    expect(await refusal(file)).toMatch(cause);
  });

  test('a row with no end is too large', async () => {
    const endless = 'x'.repeat(2 * MAX_ROW_CHARS);
    expect(await refusal(`${HEADER}\n"${endless}`, {}, 'TOO_LARGE')).toContain('line 2');
    expect(await refusal(`[{"a":"${endless}`, {}, 'TOO_LARGE')).toContain('Record 1');
  });

  test('a workbook that unpacks past the limit is refused before it is unpacked', async () => {
    const file = await workbook([['sku', 'available']]);
    // The zip's index states a part's unpacked size 22 bytes before its name.
    file.writeUInt32LE(2 ** 31, file.lastIndexOf('xl/worksheets/sheet1.xml') - 22);
    expect(await refusal(file, {}, 'TOO_LARGE')).toContain('unpacks');
  });
});

describe('columns and words', () => {
  test('the kind is told from the headers', async () => {
    const { kind, events } = await read('order_id,type,at,note\nA,Warehouse Hold,2026-09-20T09:00Z,wet');
    expect(kind).toBe('events');
    expect(events).toEqual([
      { order_id: 'A', type: 'warehouse_hold', at: Date.parse('2026-09-20T09:00Z'), note: 'wet' },
    ]);
  });

  test('orders with an unnamed status column are not taken for items', async () => {
    expect(await refusal('order_id,sku,paid_at,Stage\nA,S,,open')).toContain('--map status=COLUMN');
  });

  test('an unknown layout is refused naming --map, and read with it', async () => {
    const file = 'Nr;Stand;Summe\n7;offen;1.234,50';
    expect(await refusal(file)).toMatch(/"Nr", "Stand", "Summe".*--map/);
    const map = { order_id: 'Nr', status: 'Stand', amount: 'Summe' };
    expect((await read(file, { map, statuses: { offen: 'paid' } })).orders).toMatchObject([
      { order_id: '7', status: 'paid', amount: '1234.50' },
    ]);
    expect(await refusal(file, { map: { ...map, paid_at: 'Datum' } })).toContain('"Datum"');
    expect(await refusal(file, { map: { id: 'Nr' } })).toContain('The mapping names id');
  });

  test("a file with no header does not have its customers' details quoted", async () => {
    expect(await refusal('1001,Private Buyer,buyer@example.com')).not.toContain('Private');
  });

  test('unknown statuses are listed once each, naming --status', async () => {
    const message = await refusal(
      `${HEADER}\n${rows(50, (index) => `A${index},${index < 49 ? 'packing' : 'constructor'},`)}`,
    );
    expect(message).toMatch(/^Unknown status: "packing" \(line 2[^)]*\), "constructor" \(line 51.*--status/);
  });

  test.each([
    ['1,234.50', '1234.50'],
    ['1.234,5', '1234.5'],
    ['1\u00a0234,5', '1234.5'],
    ['R$ 12,50', '12.50'],
    ['0.125', '0.125'],
    ['n/a', null],
  ])('the amount %s is %s', async (text, amount) => {
    expect((await read(`order_id;status;amount\nA;paid;${text}`)).orders[0].amount).toBe(amount);
  });

  test('an id is the same whether its accent is saved as one character or two', async () => {
    expect((await read('sku,available\nKE\u0301T,1')).stock[0].sku).toBe('K\u00c9T');
  });

  test('1.234 needs --decimal', async () => {
    const file = 'sku;available\nS;1.234';
    expect(await refusal(file)).toContain('--decimal');
    expect((await read(file, { decimal: ',' })).stock[0].available).toBe(1234);
  });

  test('a payment in the future, which can never be late, is pointed out', async () => {
    expect((await read(`${HEADER}\nA,paid,2162-09-20 09:00`)).notes).toEqual([
      expect.stringMatching(/in the future.*time zone.*: 1\./),
    ]);
  });

  test('a row that repeats its order is skipped', async () => {
    expect(await read(`${HEADER}\nA,unpaid,\nA,unpaid,`)).toMatchObject({
      read: 2,
      skipped: 1,
      orders: [{ order_id: 'A' }],
    });
  });
});

describe('streaming', () => {
  test('an order whose rows span two batches comes once', async () => {
    const sizes = [];
    const file = `order_id,status,sku\n${rows(12_000, (index) => `A${Math.floor(index / 3)},paid,S${index % 3}`)}`;
    await withSpooled(streamOf(file), (spooled) =>
      readExport(
        spooled,
        { timeZone: 'UTC' },
        async ({ orders, lines }) => void sizes.push([orders.length, lines.length]),
      ),
    );
    expect(sizes).toEqual([
      [1666, 5000],
      [1667, 5000],
      [667, 2000],
    ]);
  });

  test('problems come several at once with their true lines', async () => {
    const input = new PassThrough();
    input.end(`${HEADER},memo\nA,paid,,"two\nlines"\n${rows(9000, (index) => `B${index},paid,soon,`)}`);
    const lines = (await refusal(input)).split('\n');
    expect(lines).toHaveLength(11);
    expect(lines[0]).toMatch(/^Line 4, column "paid_at": "soon" is not a date/);
  });

  test('an upload that breaks off is an error, not a short file', async () => {
    const input = new PassThrough();
    input.write(PLAIN);
    const reading = read(input);
    setImmediate(() => input.destroy());
    await expect(reading).rejects.toThrow('Premature close');
  });
});
