import { expect, test } from 'vitest';
import { fixture, read, refusal, workbook } from './harness.js';

const at = Date.parse;
const shopify = await read(fixture('shopify.csv'));
const shopifyOrder = (id) => shopify.orders.find((order) => order.order_id === id);

test("trap 1: Shopify's further rows add lines to the order above", () => {
  expect(shopify).toMatchObject({ preset: 'shopify', kind: 'orders', read: 8, skipped: 0 });
  expect(shopify.orders).toHaveLength(7);
  expect(shopify.orders[0]).toMatchObject({
    status: 'paid',
    paid_at: at('2026-09-10T13:14:22Z'),
    amount: '1234.50',
    partly_shipped: true,
    source_id: '5001',
  });
  expect(shopify.lines.slice(0, 2)).toMatchObject([
    { order_id: '#1001', sku: 'MUG-B', quantity: 2, name: 'Mug, blue' },
    { order_id: '#1001', sku: 'POT-1', quantity: 0, name: 'Teapot' },
  ]);
});

test('trap 1: a further row that was sorted away from its order is refused', async () => {
  const [header, first, further, other] = fixture('shopify.csv').toString().split('\n');
  expect(await refusal([header, first, other, further].join('\n'))).toMatch(
    /Line 4.*Financial Status.*empty/,
  );
});

test('trap 2: a name that starts with # is an id, not a comment', () => {
  expect(shopify.orders.map((order) => order.order_id).join()).toBe(
    '#1001,#1002,#1003,#1004,#1005,#1006,#1007',
  );
});

test('trap 3: a cancelled order that says paid and unfulfilled is cancelled', () => {
  expect(shopifyOrder('#1002').status).toBe('cancelled');
});

test("trap 4: Shopify's paid order with no payment time counts from when it was placed", () => {
  const { paid_at, created_at } = shopifyOrder('#1003');
  expect([paid_at, created_at]).toEqual(Array(2).fill(Date.parse('2026-09-22T14:00:00Z')));
});

test('gift cards, pre-orders and pick-ups are exempt', () => {
  expect(shopify.orders.map((order) => order.exemption)).toEqual([
    null,
    null,
    null,
    'no_shipping',
    'preorder',
    'pickup',
    null,
  ]);
});

test("nothing from a customer's columns is kept or shown", () => {
  expect(JSON.stringify(shopify)).not.toMatch(/Private|example\.com/);
  expect(shopify.columns.slice(0, 2)).toEqual([
    { column: 'Name', field: 'order_id', example: '#1001' },
    { column: 'Email', field: null, example: null },
  ]);
});

test('a Shopify export without its fulfilment status is refused', async () => {
  expect(await refusal('Name,Financial Status,Paid at\n#1,paid,')).toContain('Fulfillment Status');
});

test("trap 5: Amazon's report is marked as holding open orders only", async () => {
  const amazon = await read(fixture('amazon.tsv'));
  expect([amazon.open_orders_only, shopify.open_orders_only]).toEqual([true, false]);
  expect(amazon.orders).toMatchObject([
    { status: 'paid', partly_shipped: true, ship_by: at('2026-09-22T23:59:59-07:00') },
    { status: 'paid', partly_shipped: false },
  ]);
});

test('trap 6: 19-digit ids survive, whether guarded by ="…" or a tab', async () => {
  const file =
    '订单编号,订单状态\n="4012345678901234567",交易成功\n4012345678901234568\t,交易关闭\n"=""4012345678901234569""",等待买家付款';
  const { orders } = await read(file);
  expect(orders.map((order) => order.order_id)).toEqual([
    '4012345678901234567',
    '4012345678901234568',
    '4012345678901234569',
  ]);
});

test('trap 6: an id that has lost digits is refused by name', async () => {
  expect(await refusal('订单编号,订单状态\n1.23457E+18,交易成功')).toMatch(
    /Line 2.*订单编号.*1\.23457E\+18.*lost digits/,
  );
  expect(
    await refusal(
      await workbook([
        ['订单编号', '订单状态'],
        [4.01234567890123e18, '交易成功'],
      ]),
    ),
  ).toContain('lost digits');
  expect(await refusal('[{"order_id":4012345678901234567,"status":"paid"}]')).toContain('lost digits');
});

test('trap 6: ids that a spreadsheet rounded and wrote out in full are refused, but not one that ends in zeros', async () => {
  const file = (...ids) => ['订单编号,订单状态', ...ids.map((id) => `${id},交易成功`)].join('\n');
  expect(await refusal(file('4012345678901230000', '4012345678955550000'))).toMatch(/Line 3.*lost digits/);
  const { orders } = await read(file('4012345678901230000', '4012345678901234567', '4012345678955550000'));
  expect(orders).toHaveLength(3);
});

test("--status for a payment word does not change Shopify's fulfilment word of the same spelling", async () => {
  const { orders, lines } = await read(fixture('shopify.csv'), { statuses: { pending: 'cancelled' } });
  expect([orders.at(-1).status, lines[0].quantity]).toEqual(['cancelled', 2]);
});

test("trap 7: headers may end in spaces, and a workbook's dates are shop time", async () => {
  const paid = { value: new Date('2026-09-20T09:14:22Z'), type: Date, format: 'yyyy-mm-dd hh:mm:ss' };
  const file = await workbook([
    ['订单导出'],
    [],
    ['订单编号 ', '订单状态', '订单付款时间 '],
    ['4012345678901234567', '买家已付款，等待卖家发货', paid],
  ]);
  expect((await read(file, { timeZone: 'Asia/Shanghai' })).orders).toMatchObject([
    { order_id: '4012345678901234567', status: 'paid', paid_at: at('2026-09-20T09:14:22+08:00') },
  ]);
});

test("trap 8: inch marks and quotes in Amazon's unquoted file stay text", async () => {
  const { lines } = await read(fixture('amazon.tsv'));
  expect(lines.map(({ name, quantity }) => `${quantity} ${name}`)).toEqual([
    '2 Frying pan 12" black',
    '1 "Snug" lid 12"',
    '1 Frying pan 12" black',
  ]);
});

test("trap 9: WooCommerce's on-hold is unpaid, and no hold", async () => {
  const { orders, events } = await read(fixture('woocommerce.csv'));
  expect(orders.map((order) => order.status)).toEqual(['paid', 'unpaid', 'shipped', 'paid']);
  expect(orders[0]).toMatchObject({ order_id: 'W-1', source_id: '71' });
  expect(events).toEqual([]);
});

test("trap 10: a platform's stock export is net of orders, and untracked stock gives no row", async () => {
  const inventory = await read(
    'Handle,SKU,Location,Available\nmug,MUG,A,2\npot,POT,A,not stocked\nmug,MUG,B,-2',
  );
  const products = await read('SKU,In stock?,Stock\nMUG,1,0\nPOT,1,');
  for (const { stock, skipped } of [inventory, products]) {
    expect(stock).toEqual([{ sku: 'MUG', available: 0, net_of_orders: true, counted_at: null }]);
    expect(skipped).toBe(1);
  }
  expect((await read('sku,available\nMUG,0')).stock[0].net_of_orders).toBe(false);
});

test("Taobao's lines tell of partial shipping and refunds, with either comma", async () => {
  const { orders, lines } = await read(fixture('taobao-by-item.csv'));
  expect(orders).toMatchObject([
    { status: 'paid', partly_shipped: true, refund_requested: true },
    { status: 'paid', partly_shipped: false, refund_requested: false },
  ]);
  expect(lines.map((line) => line.quantity)).toEqual([2, 0, 1, 0]);
});

test("Taobao's item export without statuses gives lines", async () => {
  expect(await read('主订单编号,购买数量,商家编码\n1,2,CUP\n1,1,')).toMatchObject({
    kind: 'items',
    skipped: 1,
    lines: [{ order_id: '1', sku: 'CUP', quantity: 2 }],
  });
});

test("Olist's orders and items are known by their headers", async () => {
  const orders = await read(
    'order_id,order_status,order_approved_at\na,invoiced,2018-01-02 03:04:05\nb,unavailable,',
  );
  expect(orders.orders).toMatchObject([
    { status: 'paid', paid_at: at('2018-01-02T03:04:05Z') },
    { status: 'cancelled' },
  ]);
  const items = await read('order_id,order_item_id,product_id,seller_id\na,1,p,s\na,2,p,s');
  expect(items.lines).toMatchObject([
    { sku: 'p', quantity: 1 },
    { sku: 'p', quantity: 1 },
  ]);
});

test("a totals row under Amazon's report is no order", async () => {
  const { orders, skipped } = await read(`${fixture('amazon.tsv')}Total${'\t'.repeat(8)}5\t1\t4`);
  expect([orders.length, skipped]).toEqual([2, 1]);
});
