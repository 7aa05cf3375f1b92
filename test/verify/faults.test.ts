import { afterAll, describe, expect, test, vi } from 'vitest';
import { Verification } from '../../src/domain/page-checks/verification.js';
import { PageChecker } from '../../src/verify/checker.js';
import { openFaultyShop } from './faulty-shop.js';
import { checkOf, signedInAs, siteAt } from './harness.js';

vi.setConfig({ testTimeout: 60_000, hookTimeout: 60_000 });

const shop = await openFaultyShop();
const checker = new PageChecker();
afterAll(() => checker.close().then(shop.close));

const site = siteAt(shop, { session: 'user', user: 'header' });
const read = (name) => ({ name, url: `${shop.origin}/api/records/{id}`, pointer: `/${name}` });
const money = { locale: 'zh-CN', currency: 'CNY' };
const price = [{ selector: '#price', money, equals: read('price') }];
const oneRow = [{ selector: 'tr', count: 1 }];

function verify(page, twin, definition, { caller = signedInAs('clerk'), intended } = {}) {
  const check = checkOf({
    path: `/${page}/{id}`,
    ...(twin === 'faulty' && { timeout: '100ms' }),
    ...definition,
  });
  return checker.verify({ site, check, business_id: twin, intended }, { caller });
}

const date = { locale: 'zh-CN', time_zone: 'Asia/Shanghai', style: 'long' };
const bypass = { query: 'nocache' };
const FAULTS = [
  [
    'a cached price of 99 after a change to 79',
    'cached',
    'stale_cache',
    '¥99.00',
    { assert: price, cache_bypass: bypass },
  ],
  [
    'a cache that only a header gets past',
    'cachedByHeader',
    'stale_cache',
    '¥99.00',
    { assert: price, cache_bypass: { header: 'Cache-Control: no-cache' } },
  ],
  [
    '79 only in a recommendations box',
    'recommended',
    'mismatch',
    '¥99.00',
    { assert: price, cache_bypass: bypass },
  ],
  [
    '1234.5 for ¥1,234.50',
    'total',
    'mismatch',
    '1234.5',
    { assert: [{ selector: '#total', money, equals: read('total') }] },
  ],
  [
    '10 rows of 20',
    'rows',
    'mismatch',
    '10 visible',
    { assert: [{ selector: 'tr', count: read('orders') }] },
  ],
  [
    'a literal null',
    'note',
    'mismatch',
    '1 visible',
    { assert: [{ selector: '.note', with_text: 'null', absent: true }] },
  ],
  [
    'a date one day off',
    'day',
    'mismatch',
    '2026年3月1日',
    { assert: [{ selector: 'time', date, equals: read('paid_at') }] },
  ],
  [
    "the previous user's list",
    'list',
    'session',
    'previous-user',
    { assert: [{ selector: 'tr', count: 20 }] },
  ],
  [
    '"done" while the job still runs',
    'job',
    'pending',
    'Exporting 40%',
    { assert: [{ selector: '.state', text: 'done' }], pending: '.syncing' },
  ],
  ['an optimistic update that rolls back', 'optimistic', 'mismatch', '¥99.00', { assert: price }],
  [
    'approved but still in the to-do list',
    'todo',
    'not_synced',
    '1 visible',
    { assert: [{ selector: '[data-id="{id}"]', absent: true }], cross_system: true },
  ],
  ['a row that only an admin sees', 'adminRow', 'mismatch', '0 visible', { assert: oneRow }],
  ['a page that only an admin may open', 'adminPage', 'session', 'HTTP 403', { assert: oneRow }],
  [
    'an expired session',
    'expiring',
    'session',
    'a sign-in page',
    { assert: [{ selector: '.error', absent: true }] },
  ],
];

describe('the faulty shop', () => {
  test.each(FAULTS)(
    '%s is caught, and its healthy twin passes',
    async (_, page, failureClass, seen, check) => {
      const healthy = await verify(page, 'healthy', check);
      expect(healthy).toMatchObject({ verification: { passed: true, failures: [] }, screenshot: null });

      const { verification, screenshot } = await verify(page, 'faulty', check);
      expect(Verification.parse(verification)).toMatchObject({
        passed: false,
        failure_class: failureClass,
        failures: [{ seen }],
        advice: expect.stringContaining('Do not repeat the write'),
      });
      expect(JSON.stringify(verification)).not.toContain('s3cret');
      expect(screenshot.subarray(1, 4).toString()).toBe('PNG');
    },
  );

  test.each(['lateInPage', 'lateOnServer'])(
    'a value that arrives 2 s late passes when it does: %s',
    async (page) => {
      const { verification } = await verify(page, 'healthy', { assert: price });
      expect(verification).toMatchObject({
        passed: true,
        page_summary: { untrusted_text: 'clerk\nShop\n¥79.00' },
      });
    },
  );

  test("an admin's look is never lent to another caller, nor to a new session under the same key", async () => {
    const passes = async (caller, timeout) =>
      (await verify('adminRow', 'faulty', { assert: oneRow, timeout }, { caller })).verification.passed;
    expect(await passes(signedInAs('admin', 'desk'), '20s')).toBe(true);
    expect(await passes(signedInAs('clerk'), '100ms')).toBe(false);
    expect(await passes(signedInAs('clerk', 'desk'), '100ms')).toBe(false);
  });

  test('with no session the check fails as session, and the site is not asked', async () => {
    const before = shop.seen.requests.length;
    const { verification } = await verify(
      'rows',
      'nobody',
      { assert: oneRow },
      { caller: { key: 'clerk', session: null } },
    );
    expect(verification).toMatchObject({ failure_class: 'session', page_summary: null });
    expect(shop.seen.requests.slice(before).join()).not.toContain('nobody');
  });

  test('a write that stored another value than was intended is a mismatch, ahead of a stale cache', async () => {
    const check = { assert: price, cache_bypass: bypass, cross_system: true };
    const wrong = await verify('cached', 'faulty', check, { intended: { price: 69 } });
    expect(wrong.verification.failure_class).toBe('mismatch');
    expect(wrong.verification.failures[0]).toEqual({
      assertion: 'intended: price',
      expected: '69',
      seen: '79',
    });
    const right = await verify('cached', 'healthy', check, { intended: { price: '79.00' } });
    expect(right.verification.passed).toBe(true);
  });

  test('an intent that the check does not read is refused', async () => {
    await expect(
      verify('cached', 'healthy', { assert: price }, { intended: { cost: 79 } }),
    ).rejects.toMatchObject({
      code: 'VALIDATION_FAILED',
      extra: { known: ['price'] },
    });
  });

  test('none of these checks, failed or passed, wrote anything', () => {
    expect(new Set(shop.seen.requests.map((line) => line.split(' ')[0]))).toEqual(new Set(['GET']));
  });
});
