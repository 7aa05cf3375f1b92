import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { allowedUrl, fillUrl } from '../../src/verify/addresses.js';
import { intentFailures } from '../../src/verify/assertions/claims.js';
import { showDate, showMoney } from '../../src/verify/assertions/formats.js';
import { findCheck, findSite } from '../../src/verify/registry.js';
import { Registry } from '../../src/verify/settings.js';
import { Site } from '../../src/verify/site.js';

const YAML = `
sites:
  storefront: { origin: "https://shop.example.com", session: none }
  erp: { origin: "https://erp.example.com", shops: [B] }
checks:
  update_price:
    site: storefront
    path: "/products/{id}"
    ready: "main.product"
    timeout: 10s
    cache_bypass: { query: nocache }
    pending: ".syncing"
    assert:
      - { selector: ".state", text: "On sale" }
      - { selector: ".error", absent: true }
      - selector: "#price"
        money: { locale: zh-CN, currency: CNY }
        equals: { name: price, url: "https://api.example.com/products/{id}", pointer: /price }
  approve: { site: erp, path: /todo, ready: main, assert: [{ selector: li, count: 0 }] }
`;

describe('the registry', () => {
  const registry = Registry.parse(parse(YAML));

  test('an unknown action lists those that the shop may use', () => {
    expect(findCheck(registry, 'A', 'update_price').check.timeout).toBe(10_000);
    expect(findSite(registry, 'B', 'erp').session).toBe('user');
    expect(() => findCheck(registry, 'A', 'approve')).toThrow('Known: update_price.');
    expect(() => findCheck(registry, 'B', 'constructor')).toThrow('Known: update_price, approve.');
    expect(() => findSite(registry, 'A', 'erp')).toThrow('Known: storefront.');
  });

  test.each([
    ['pending:', 'pendng:', 'pendng'],
    ['absent: true', 'absent: true, text: x', 'exactly one'],
    ['site: erp', 'site: crm', 'No site is named crm'],
    ['https://shop.example.com', 'https://*.example.com', 'wildcard'],
    ['https://api.example.com', 'https://{id}.example.com', 'after the host'],
    ['path: /todo', 'path: //example.com', 'one slash'],
    ['timeout: 10s', 'timeout: 10', 'unit'],
  ])('%s written as %s is an error', (right, wrong, hint) => {
    expect(Registry.safeParse(parse(YAML.replace(right, wrong))).error.message).toContain(hint);
  });
});

describe('addresses', () => {
  test('an id is one path step and one query value, or it is refused', () => {
    const piece = fc.oneof(fc.constantFrom(...'#/\\.?&%;', '..', '%2e', '$&'), fc.string({ unit: 'binary' }));
    const ids = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
    const staysOneValue = (id) => {
      let url: URL;
      try {
        url = new URL(fillUrl('https://shop.example.com/a/{id}/b?q={id}', id));
      } catch (error) {
        return void expect(error.code).toBe('VALIDATION_FAILED');
      }
      expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'a', id, 'b']);
      expect([...url.searchParams]).toEqual([['q', id]]);
    };
    fc.assert(fc.property(ids, staysOneValue), { seed: 7, numRuns: 1000 });
  });

  const site = Site.parse({
    origin: 'https://shop.example.com',
    paths: ['/products/*', '/help/**', '/search?q=*'],
  });

  test.each(['/products/1', '/help/a/b', '/search?q=tea'])('a page tool may open %s', (path) => {
    expect(allowedUrl(site, path)).toBe(site.origin + path);
  });

  test.each([
    '/products/1/delete',
    '/products/1%2Fdelete',
    '/products/1?delete=1',
    '/help/../admin',
    '/help/..%2Fadmin',
    '/search?q=a&delete=1',
    '//other.example.com/products/1',
    'javascript:/products/1',
  ])('a page tool may not open %s', (path) => {
    expect(() => allowedUrl(site, path)).toThrow('allowed paths');
  });
});

test('money and dates are shown as a locale shows them, and other values are not guessed at', () => {
  const euros = { locale: 'de-DE', currency: 'EUR' };
  expect(showMoney(123450, { ...euros, minor_units: true })).toBe('1.234,50\u00a0€');
  expect(showMoney('', euros)).toBeUndefined();
  const day = { locale: 'en-US', time_zone: 'America/Los_Angeles' };
  expect(showDate('2026-03-02T01:00:00Z', day)).toBe('Mar 1, 2026');
  expect(showDate('2026-03-02', day)).toBe('Mar 2, 2026');
  expect(showDate('2026', day)).toBeUndefined();
});

test('an intended number is compared as a number, however it prints', () => {
  const rate = { name: 'rate', value: 1e-7 };
  const failuresFor = (wanted: number) =>
    intentFailures([{ selector: 'p', equals: rate }], new Map([[rate, rate.value]]), { rate: wanted });
  expect([failuresFor(1e-7).length, failuresFor(2e-7).length]).toEqual([0, 1]);
});
