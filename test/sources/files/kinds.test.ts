import { describe, expect, test } from 'vitest';
import { isPickupMethod } from '../../../src/sources/exemptions.js';
import { sampleExport } from '../../../src/sources/files/sample.js';
import { withSpooled } from '../../../src/sources/files/spool.js';
import { read, refusal, streamOf, workbook, workbookOfRows } from './harness.js';

const HEADER = 'order_id,status,paid_at';
const at = Date.parse;
const paidTimes = async (file, options = {}) =>
  (await read(file, options)).orders.map(({ paid_at }) => paid_at);

describe('dates', () => {
  test('one date that tells the day from the month settles the others, however far down it stands', async () => {
    const many = Array.from({ length: 9000 }, (_, index) => `A${index},paid,01/02/2026`).join('\n');
    expect((await paidTimes(`${HEADER}\n${many}\nB,paid,13/02/2026`))[0]).toBe(at('2026-02-01'));
    expect((await paidTimes(`${HEADER}\nA,paid,01/02/26\nB,paid,02/13/26`))[0]).toBe(at('2026-01-02'));
  });

  test('15/12/26 proves nothing, as its year may come first', async () => {
    expect(await refusal(`${HEADER}\nA,paid,15/12/26`)).toContain('--date-order');
  });

  test('dates in both orders are refused, naming both lines', async () => {
    expect(await refusal(`${HEADER}\nA,paid,13/12/2026\nB,paid,01/02/2026\nC,paid,12/14/2026`)).toMatch(
      /"13\/12\/2026" at line 2.*"12\/14\/2026" at line 4/,
    );
  });

  test.each([
    ['2026-12-15 07:00 PST', 'America/Los_Angeles', '2026-12-15T15:00Z'],
    ['2026-11-01 01:30 PDT', 'America/Los_Angeles', '2026-11-01T08:30Z'],
    ['Dec 15, 2026 7:00 AM EST', 'America/New_York', '2026-12-15T12:00Z'],
    ['2026-07-15 07:00 CEST', 'Europe/Berlin', '2026-07-15T05:00Z'],
    ['2026-12-15 07:00 CST', 'Asia/Shanghai', '2026-12-14T23:00Z'],
    ['2026-12-15 07:00 CST', 'America/Chicago', '2026-12-15T13:00Z'],
    ['2026/12/15 07:00:00 JST', 'Asia/Tokyo', '2026-12-14T22:00Z'],
    ['14-Dec-26 07:00', 'UTC', '2026-12-14T07:00Z'],
  ])('%s in %s is %s', async (text, timeZone, instant) => {
    expect(await paidTimes(`${HEADER}\nA,paid,"${text}"`, { timeZone })).toEqual([at(instant)]);
  });

  test("a file's own zone is for times with no offset", async () => {
    const file = `${HEADER}\nA,paid,2026-12-15 07:00\nB,paid,2026-12-15 07:00+01:00`;
    expect(await paidTimes(file, { timeZone: 'Asia/Tokyo', file_tz: 'UTC' })).toEqual([
      at('2026-12-15T07:00Z'),
      at('2026-12-15T06:00Z'),
    ]);
  });

  test('a date and its time may stand in two columns, as text or as numbers of a workbook', async () => {
    const map = { paid_at_time: 'Hour' };
    const sheet = await workbook([
      ['order_id', 'status', 'paid_at', 'Hour'],
      ['A', 'paid', 46_371, 0.75],
      ['B', 'paid', '2026-12-15', 0.75],
      ['C', 'paid', 46_371, '6:00 PM'],
    ]);
    expect(new Set(await paidTimes(sheet, { map }))).toEqual(new Set([at('2026-12-15T18:00Z')]));
  });
});

describe('rows', () => {
  const swallowing = (separator) =>
    [
      'order_id,status,sku,note',
      'A11,paid,S,"Deep pan',
      'A12,paid,S,Pan',
      'A13,paid,S,Pan 12"',
      'A14,paid,S,Pan',
    ]
      .join('\n')
      .replaceAll(',', separator);

  test.each([',', '\t'])('a stray quote swallows no line, with %j between cells', async (separator) => {
    expect(await refusal(swallowing(separator))).toMatch(/Line 2 has a stray quote.*line 4/);
    expect((await read(swallowing(separator), { unquoted: true })).orders).toHaveLength(4);
  });

  test('a note of several lines is one cell', async () => {
    expect(
      (await read('order_id,status,note\nA11,paid,"Ring twice,\nthen, please, wait"')).orders,
    ).toHaveLength(1);
  });

  test.each([
    ['between cells', `${HEADER}\nA,paid,\nB,pa`],
    ['inside quotes', `${HEADER}\nA,paid,\n"B","paid","2026-0`],
    ['inside a character', Buffer.from(`${HEADER}\nA,paid,\nB,茶`).subarray(0, -1)],
    ['in an unquoted report', 'order-id\tquantity-to-ship\tpayments-date\n1\t1\t\n2\t1'],
    ['inside its last value', `${HEADER}\nA,paid,\nB,paid,2026-0`],
  ])('a file cut off %s ends early, at its line', async (_where, file) => {
    expect(await refusal(file)).toContain('ends early, at line 3');
  });

  test('a file past the row limit is refused before any row is handed over', async () => {
    const file = `order_id,status\n${'A,bad\n'.repeat(5_000_001)}`;
    expect(await refusal(file, {}, 'TOO_LARGE')).toContain('5,000,000 rows');
  });

  test('an id that is nested 200,000 deep is refused like any nested value', async () => {
    const nested = '['.repeat(200_000) + ']'.repeat(200_000);
    expect(await refusal(`[{"status":"paid","order_id":${nested}}]`)).toContain('is a list or an object');
  });

  test('a header that comes again, where two exports were joined, is skipped', async () => {
    expect(await read(`${HEADER}\nA,paid,\n${HEADER}\nB,paid,`)).toMatchObject({
      skipped: 1,
      orders: [{}, {}],
    });
  });

  test('a workbook that opens a row again for each cell is read whole', async () => {
    const cell = (place, text) =>
      `<row r="${place[1]}"><c r="${place}" t="inlineStr"><is><t>${text}</t></is></c></row>`;
    const rows = Object.entries({ A1: 'order_id', B1: 'status', A2: 'A', B2: 'paid' }).map(([place, text]) =>
      cell(place, text),
    );
    expect((await read(workbookOfRows(rows.join('')))).orders).toMatchObject([
      { order_id: 'A', status: 'paid' },
    ]);
  });
});

describe('which export it is', () => {
  test('own fields with no status column go by their dates, and say so', async () => {
    const { orders, notes } = await read(
      'order_id,paid_at,shipped_at\nA,2026-09-01,\nB,2026-09-01,2026-09-02\nC,,',
    );
    expect(orders.map(({ status }) => status)).toEqual(['paid', 'shipped', 'unpaid']);
    expect(notes[0]).toContain('cannot tell what is cancelled');
  });

  test('a shipping date that cannot be read never leaves an order open', async () => {
    const file = 'Sale Date,Order ID,Date Paid,Date Shipped\n2026-09-01,1,2026-09-01,last week';
    expect(await refusal(file)).toContain('"last week"');
  });

  test("a platform with no payment time counts from the order's, and says so", async () => {
    const { notes } = await read('ID,Purchase Date,Status\n1,2026-09-01 09:00,Processing');
    expect(notes).toEqual([expect.stringMatching(/no payment time.*"Purchase Date"/)]);
  });

  test('a mapping as 0.1.0 saved it still reads its file, though a preset now knows the headers', async () => {
    const file =
      'Order ID,Status,Date Created,Date Shipped\n1,Awaiting Payment,2026-09-01 09:00,\n2,Boxed,2026-09-01 09:00,';
    const saved = {
      map: { paid_at: 'Date Created' },
      statuses: { 'Awaiting Payment': 'unpaid', Boxed: 'paid' },
    };
    expect((await read(file, saved)).orders).toMatchObject([
      { status: 'unpaid' },
      { status: 'paid', paid_at: at('2026-09-01T09:00Z') },
    ]);
  });

  test('a mark on a column that the file lacks is refused, so that a typing slip hides nothing', async () => {
    const marks = [{ as: 'pickup', when: { Methd: ['Collect'] } }];
    expect(await refusal('order_id,status,Method\nA,paid,Collect', { marks })).toContain('"Methd"');
  });

  test('a sample shows the columns under a title, each with its different values', async () => {
    const file = 'My orders\n\nNr;Stand\n7;offen\n8;offen';
    expect(await withSpooled(streamOf(file), (spooled) => sampleExport(spooled, {}))).toEqual({
      columns: [
        { column: 'Nr', values: ['7', '8'] },
        { column: 'Stand', values: ['offen'] },
      ],
    });
  });
});

test.each([
  ['Pickup (Market Street)', true],
  ['Free local pickup', true],
  ['Abholung vor Ort', true],
  ['到店自提', true],
  ['DHL pickup point', false],
  ['Pick-up locker', false],
  ['Delivery or pickup', false],
  ['菜鸟自提点', false],
])('"%s" is collected at the shop: %s', (method, expected) => {
  expect(isPickupMethod(method)).toBe(expected);
});
