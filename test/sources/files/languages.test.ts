import { describe, expect, test } from 'vitest';
import { read, refusal } from './harness.js';

const paidAt = async (text) =>
  (await read(`order_id\tstatus\tpaid_at\n1\tpaid\t${text}\n`)).orders[0].paid_at;

test.each(['es', 'es-MX', 'pt-BR', 'de', 'fr', 'id', 'vi', 'th', 'zh-CN', 'zh-TW', 'en-GB'])(
  'every month is read as %s writes it, in full and in short',
  async (locale) => {
    const days = Array.from({ length: 12 }, (_, month) => Date.UTC(2026, month, 15));
    const dates = ['long', 'short'].flatMap((month) =>
      days.map(
        new Intl.DateTimeFormat(locale, { day: 'numeric', month, year: 'numeric', timeZone: 'UTC' }).format,
      ),
    );
    const { orders } = await read(
      ['order_id\tstatus\tpaid_at', ...dates.map((date, at) => `${at}\tpaid\t${date}`)].join('\n'),
    );
    expect(orders.map(({ paid_at }) => paid_at)).toEqual([...days, ...days]);
  },
);

test.each([
  '15 de diciembre de 2026 21:10 hs.',
  '15 de dezembro de 2026 às 21:10',
  '15 dic 2026, 9:10 p. m.',
  'Dienstag, 15. Dezember 2026 um 21:10 Uhr',
  '15 décembre 2026 à 21:10',
  '2026/12/15 下午 09:10:00',
  '15/12/2569 21:10 น.',
])('the time in "%s" is read', async (text) => {
  expect(await paidAt(text)).toBe(Date.UTC(2026, 11, 15, 21, 10));
});

test.each(['15 jui 2026', '15 ธ.ค. 69'])('"%s" could be either of two days, and is refused', async (text) => {
  await expect(paidAt(text)).rejects.toThrow('is not a date');
});

describe("Shopify's export", () => {
  const HEADER =
    'Name,Financial Status,Fulfillment Status,Payment Method,Shipping Method,Shipping Address1,Lineitem requires shipping';
  const ordersOf = async (...rows) =>
    (await read([HEADER, ...rows.map((row, at) => `#${at},${row}`)].join('\n'))).orders;
  const exemptions = async (...rows) => (await ordersOf(...rows)).map(({ exemption }) => exemption);

  test.each([
    ['Pago contra entrega', 'cod'],
    ['Paiement à la livraison', 'cod'],
    ['Thanh toán khi nhận hàng (COD)', 'cod'],
    ['7-11 取貨付款', 'cod'],
    ['Bank Deposit', null],
    ['Banküberweisung', null],
    ['', null],
    ['Discount code', 'other_method'],
    ['Utánvét', 'other_method'],
  ])('an unpaid order by "%s" has the terms %s', async (method, terms) => {
    const payment_method = terms === 'other_method' ? method : null;
    expect(await ordersOf(`pending,,${method},Standard,1 Road,true`)).toMatchObject([
      { terms, payment_method },
    ]);
  });

  test('an order that has expired, or is paid, is not asked about', async () => {
    const orders = await ordersOf(
      'expired,,Utánvét,Standard,1 Road,true',
      'paid,,Utánvét,Standard,1 Road,true',
    );
    expect(orders.map(({ terms }) => terms)).toEqual([null, null]);
  });

  test("a spreadsheet's true and false are read in its language", async () => {
    const rows = ['WAHR', 'FALSCH', 'VERDADERO', 'FAUX'].map((word) => `paid,,Visa,Standard,1 Road,${word}`);
    expect(await exemptions(...rows)).toEqual([null, 'no_shipping', null, 'no_shipping']);
    expect(await refusal(`${HEADER}\n#1,paid,,,,,perhaps`)).toContain('Write true or false');
  });

  test("a test order is exempt, and so is one to collect under the shop's own name", async () => {
    const rows = [
      'paid,,Visa,Mill Lane,,true',
      'paid,,Visa,Express,,true',
      'paid,,(for testing) Bogus Gateway,Van,1 Road,true',
    ];
    expect(await exemptions(...rows)).toEqual(['pickup', null, 'no_shipping']);
  });

  test('where every address has been cleared, none is taken for a pick-up', async () => {
    expect(await exemptions('paid,,Visa,Van,,true', 'paid,,Visa,Bike,,true')).toEqual([null, null]);
  });
});

test.each([
  ['Cancel Status', 'Canceled', 'cancelled'],
  ['Order Status', 'Fully refunded', 'cancelled'],
  ['Cancelled On Date', 'Sep-09-26', 'cancelled'],
  ['Cancelled', 'Yes', 'cancelled'],
  ['Cancel Requested', 'Yes', 'paid'],
  ['Refund Date', 'Sep-09-26', 'paid'],
  ['Order Status', 'Partially refunded', 'paid'],
])("in eBay's and Etsy's exports, %s with %s means %s", async (column, word, status) => {
  for (const header of [
    'Sales Record Number,Order Number,Paid On Date,Shipped On Date',
    'Sale Date,Order ID,Date Paid,Date Shipped',
  ]) {
    const { orders } = await read(`${header},${column}\n,1,Sep-08-26,,${word}\n,2,Sep-08-26,,\n`);
    expect(orders.map((order) => order.status)).toEqual([status, 'paid']);
  }
});
