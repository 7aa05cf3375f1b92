import { expect, test } from 'vitest';
import { findingsOf, gapsOf } from '../../src/domain/orders/findings.js';
import { gapQuestions, groupFindings } from '../../src/domain/reports/report.js';
import { en } from '../../src/domain/words/en.js';

const line = (available, more = {}) => ({
  sku: 'X',
  name: null,
  quantity: 2,
  available,
  net_of_orders: false,
  counted_at: null,
  ...more,
});
const event = (type, hour) => ({ type, at: `2026-10-10T${hour}:00:00+08:00`, note: null });
const plain = { lines: [], events: [], partly_shipped: false, refund_requested: false };

test.each([
  ['no evidence', {}, ['unknown unknown']],
  ['less stock than ordered', { lines: [line(1)] }, ['low_stock possible']],
  ['exactly enough stock', { lines: [line(2)] }, ['unknown unknown']],
  ['no stock data', { lines: [line(null)] }, ['unknown unknown']],
  ['a line that has already shipped', { lines: [line(-1, { quantity: 0 })] }, ['unknown unknown']],
  [
    'trap 10: zero stock that is net of paid orders',
    { lines: [line(0, { net_of_orders: true })] },
    ['unknown unknown'],
  ],
  [
    'trap 10: negative stock that is net of paid orders',
    { lines: [line(-1, { net_of_orders: true })] },
    ['low_stock possible'],
  ],
  ['a hold', { events: [event('warehouse_hold', 10)] }, ['warehouse_hold observed']],
  [
    'a released hold',
    { events: [event('warehouse_hold', 10), event('hold_released', 11)] },
    ['unknown unknown'],
  ],
  [
    'a second hold',
    { events: [event('hold_released', 11), event('warehouse_hold', 12)] },
    ['warehouse_hold observed'],
  ],
  ['an event of another kind', { events: [event('picked', 10)] }, ['unknown unknown']],
  ['a refund request', { refund_requested: true }, ['refund_requested observed']],
  [
    'a part shipment, which explains nothing',
    { partly_shipped: true },
    ['partly_shipped observed', 'unknown unknown'],
  ],
  [
    'a hold and low stock',
    { lines: [line(0)], events: [event('warehouse_hold', 10)] },
    ['warehouse_hold observed', 'low_stock possible'],
  ],
])('the findings for %s', (_name, facts, expected) => {
  expect(findingsOf({ ...plain, ...facts }).map(({ code, certainty }) => `${code} ${certainty}`)).toEqual(
    expected,
  );
});

test('missing evidence becomes an open question', () => {
  const questions = gapQuestions(gapsOf({ lines: [line(null)], events: [] }, false), en);
  expect(questions).toEqual({
    stock: [expect.stringMatching(/no stock data for X/)],
    events: [en.gap.noEvents],
  });
  expect(gapQuestions(gapsOf({ lines: [line(0)], events: [] }, true), en)).toEqual({ stock: [], events: [] });
});

test('orders that are short of one SKU are grouped, and a lone one is not', () => {
  const items = ['X', 'X', 'Y', 'X'].map((sku, index) => ({
    order_id: `${index}`,
    findings: findingsOf({ ...plain, lines: [line(0, { sku })] }),
  }));
  expect(groupFindings(items, en)).toEqual([
    { code: 'low_stock', sku: 'X', order_ids: ['0', '1', '3'], summary: '3 orders may be waiting on SKU X' },
  ]);
});
