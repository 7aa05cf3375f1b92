import { afterAll, describe, expect, test } from 'vitest';
import { readNumber } from '../../src/verify/assertions/formats.js';
import { toPattern } from '../../src/verify/assertions/locators.js';
import { PageChecker } from '../../src/verify/checker.js';
import { Check } from '../../src/verify/settings.js';
import { checkOf, serve, signedInAs, siteAt, visitor } from './harness.js';

const PAGE = `<header style="text-transform:uppercase">clerk</header><main><h1>Products</h1>
  <form><input name="term" value="samovar"></form>
  <table><thead><tr><th colspan="2">Product</th><th>Stock</th><th>Price ▲</th></tr></thead>
    <tr><td>☐</td><th>SKU-30</th><td>3</td><td>79.00</td></tr>
    <tr><td>☐</td><th>SKU-10</th><td>30</td><td>¥1,234.50</td></tr></table>
  <p id="tags"><span style="margin-right:4px">SKU-7</span><span>12</span></p>
  <label>State: <select><option>Running</option><option selected>Terminated</option></select></label>
  <dl><dt>Weight</dt><dd>1.234,5 kg</dd></dl>
  <button aria-label="Save" disabled>✓</button><div data-testid="note-SKU-30">订单SKU-30已发货</div></main>`;

const server = await serve((url, request, response) => {
  if (!url.pathname.startsWith('/api/')) return PAGE;
  if (request.headers.authorization !== 'Token t0ken' || request.headers['x-key'] !== 'k3y')
    response.statusCode = 401;
  else if (url.pathname !== '/api/SKU-30') response.statusCode = 404;
  return { price: 79, status: 'WORKFLOW_EXECUTION_STATUS_TERMINATED' };
});
const checker = new PageChecker();
afterAll(() => checker.close().then(server.close));

const site = siteAt(server, { paths: ['/search?term=*'] });
const secret = (name) => ({ TOKEN: 'Token t0ken', KEY: 'k3y' })[name];
const api = (name) => ({
  name,
  url: `${server.origin}/api/{id}`,
  pointer: `/${name}`,
  headers_env: { Authorization: 'TOKEN', 'X-Key': 'KEY' },
});
const map = {
  WORKFLOW_EXECUTION_STATUS_RUNNING: 'Running',
  WORKFLOW_EXECUTION_STATUS_TERMINATED: 'Terminated',
};

async function verify(business_id, assert, request = {}, caller = visitor) {
  const check = checkOf({ path: '/', ready: { role: 'heading', name: 'Products' }, timeout: '50ms', assert });
  return (await checker.verify({ site, check, business_id, secret, ...request }, { caller })).verification;
}

test('a value is found by role, label, test id, row and column, and read as a number or by a map', async () => {
  const { failures } = await verify('SKU-30', [
    { role: 'button', name: 'Save', state: 'disabled' },
    { label: 'State', equals: api('status'), map },
    { label: 'Weight', equals: 1234.5, number: { locale: 'de-DE' } },
    { test_id: 'note-{id}', contains: '{id}' },
    { row: '{id}', column: 'Price', equals: api('price'), number: true },
    { row: { Stock: '30' }, column: 'Price', equals: '1234.5', number: true },
    { selector: 'table', role: 'row', count: 3 },
    { selector: 'option:checked', text: 'Terminated' },
    { selector: 'header', text: 'CLERK' },
  ]);
  expect(failures).toEqual([]);
});

test('each of those can fail', async () => {
  const { failures } = await verify('SKU-3', [
    { selector: 'tr', with_text: '{id}', count: 1 },
    { row: '{id}', state: 'visible' },
    { role: 'button', name: 'Sav', state: 'disabled' },
    { label: 'State', equals: 'WORKFLOW_EXECUTION_STATUS_RUNNING', map },
    { row: { Stock: '3' }, column: 'Price', equals: 7, number: true },
    { row: { Sku: 'SKU-30' }, state: 'visible' },
    { selector: 'option:checked', text: 'Running' },
    { selector: 'tbody tr:first-child td:last-child', contains: '9' },
  ]);
  expect(failures.map(({ seen }) => seen)).toEqual([
    '0 visible',
    'no match',
    'no match',
    'Terminated',
    '79.00',
    'no column "Sku"',
    'Terminated',
    '79.00',
  ]);
});

test('a deleted SKU-1 is absent beside SKU-10, but an id that only a margin parts from a number is there', async () => {
  expect((await verify('SKU-1', [{ selector: 'tr', with_text: '{id}', absent: true }])).passed).toBe(true);
  expect((await verify('SKU-7', [{ selector: '#tags', with_text: '{id}', absent: true }])).passed).toBe(
    false,
  );
});

test("a search box's own value is not something that the page contains", async () => {
  const input = { site: 's', path: '/search?term=samovar', text: 'samovar', timeout_seconds: 0.05 };
  const passes = async (selector?) =>
    (await checker.assertPageContains(site, { ...input, selector }, { caller: visitor })).verification.passed;
  expect([await passes(), await passes('input')]).toEqual([false, true]);
});

test('a record that the API does not have is a write that did not happen', async () => {
  expect(await verify('SKU-9', [{ selector: 'h1', equals: api('price') }])).toMatchObject({
    failure_class: 'mismatch',
    failures: [{ seen: `HTTP 404 from ${server.origin}/api/SKU-9` }],
    advice: expect.stringContaining('did not happen'),
  });
});

test('a value with only a name is the intended one, which must then be given', async () => {
  const assert = [{ row: '{id}', column: 'Price', number: true, equals: { name: 'price' } }];
  expect((await verify('SKU-30', assert, { intended: { price: 79 } })).passed).toBe(true);
  expect((await verify('SKU-30', assert, { intended: { price: 99 } })).passed).toBe(false);
  await expect(verify('SKU-30', assert)).rejects.toMatchObject({ code: 'VALIDATION_FAILED' });
});

test('a code that the map lacks is an error', async () => {
  await expect(verify('SKU-30', [{ label: 'State', equals: 'PAUSED', map }])).rejects.toThrow('Add PAUSED');
});

test("a name that CSS shows in capitals is the same user's, as written or as shown", async () => {
  const signedIn = { site: siteAt(server, { session: 'user', user: 'header' }) };
  const classOf = async (name) =>
    (
      await verify('1', [{ selector: 'h1', text: 'Products' }], signedIn, {
        ...signedInAs('clerk'),
        user_name: name,
      })
    ).failure_class;
  expect([await classOf('CLERK'), await classOf('clerk'), await classOf('Clark')]).toEqual([
    null,
    null,
    'session',
  ]);
});

describe('without a browser', () => {
  test.each([
    ['SKU-3', 'SKU-3.', true, true],
    ['SKU-3', '订单SKU-3已发货', true, true],
    ['SKU-3', 'SKU-30', false, false],
    ['SKU-3', 'SKU-3-B', false, false],
    ['42', '142', false, false],
    ['42', '42.50', false, false],
    ['42', '1,42', false, false],
    ['42', '#42, #43', true, true],
    ['42', 'Order-42', false, true],
    ['茶杯', '茶杯垫', false, true],
    ['茶杯', '商品：茶杯', true, true],
    ['a.(b', 'a.(b', true, true],
  ])('the id %s in "%s": present %s, and refutes an absence %s', (id, text, ...expected) => {
    const matches = (forAbsence) => new RegExp(toPattern('{id}', { id, forAbsence }), 'u').test(text);
    expect([matches(false), matches(true)]).toEqual(expected);
  });

  test.each([
    ['79.00', '79'],
    ['$1,234.50', '1234.5'],
    ['12 items', '12'],
    ['-¥79', '-79'],
    ['9007199254740993', '9007199254740993'],
    ['79k', undefined],
    ['79万', undefined],
    ['(79.00)', undefined],
    ['.79', undefined],
    ['79,5', undefined],
    ['was 99, now 79', undefined],
  ])('"%s" is the number %s', (text, digits) => {
    expect(readNumber(text, 'en')).toBe(digits);
  });

  test.each([{ role: 'buton' }, { name: 'Save', selector: 'p' }, { column: 'Price', selector: 'p' }, {}])(
    '%j is no locator',
    (locator) => {
      const check = { site: 's', path: '/', ready: 'main', assert: [{ ...locator, absent: true }] };
      expect(Check.safeParse(check).success).toBe(false);
    },
  );
});
