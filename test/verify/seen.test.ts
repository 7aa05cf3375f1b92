import { afterAll, describe, expect, test } from 'vitest';
import { PageChecker } from '../../src/verify/checker.js';
import { draftCheck } from '../../src/verify/drafting/draft.js';
import { tryCheck } from '../../src/verify/drafting/trial.js';
import { checkOf, serve, siteAt, visitor } from './harness.js';

const PRICE = '<dl><dt>Price</dt><dd>79</dd></dl>';
const masked = (inner, style) =>
  `<div style="position:relative">${inner}<div style="position:absolute;inset:0;${style}"></div></div>`;
const rowOf = (tag, ...cells) => `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
const [HEAD, ROW] = [rowOf('th', 'Sku', 'Price'), rowOf('td', 'SKU-2', '<b class="now">79</b>')];
const TABLE = `<table>${HEAD}${ROW}</table>`;
const gridPart = (index, heading, cell) => `<div role="rowgroup">
  <div role="row" aria-rowindex="1"><div role="columnheader" aria-colindex="${index}">${heading}</div></div>
  <div role="row" aria-rowindex="2"><div role="gridcell" aria-colindex="${index}">${cell}</div></div></div>`;
const gridHead = '<div role="row"><div role="columnheader">Sku</div></div>';
const COOKIE_BAR =
  '<p style="position:fixed;inset:auto 0 0;height:200px;margin:0;background:#333">Cookies</p>';
const gap = (px) => `<div style="height:${px}px"></div>`;

const PAGES = {
  dialog: `${PRICE}<dialog>Signed out</dialog><script>document.querySelector('dialog').showModal()</script>`,
  mask: masked(PRICE + TABLE, 'background:#fffe'),
  clickThroughMask: masked(PRICE, 'background:oklch(1 0 0);pointer-events:none'),
  pseudoMask: `<style>dl{position:relative} dl::after{content:'';position:absolute;inset:0;background:#fff}</style>${PRICE}`,
  fadedMask: `<div style="opacity:.5">${masked(PRICE, 'background:#fff;opacity:.4')}</div>`,
  comingMask: `<style>@keyframes in{0%,90%{opacity:0}}</style>${masked(PRICE, 'background:#fff;animation:in .5s')}`,
  maskedFrame: masked('<iframe src="/plain"></iframe>', 'background:#fff'),
  maskBelowFold: gap(2000) + masked(PRICE, 'background:#fff'),
  cutOff: `<div style="height:20px;overflow:hidden">${gap(100)}${PRICE}</div>`,
  sameColour: `<div style="background:#123;color:#123">${PRICE}</div>`,
  plain: PRICE,
  onDark: `<div style="background:#123;color:#fff">${PRICE}</div>`,
  belowFold: `${gap(2000)}<div style="height:50px;overflow:auto">${gap(300)}${PRICE}</div>
    <script>addEventListener('scroll', () => fetch('/never'))</script>`,
  cookieBar: `${gap(560)}${PRICE}${gap(600)}${COOKIE_BAR}`,
  highlight: masked(PRICE, 'background:#00f2'),
  liftingMask: `${masked(PRICE, 'background:#fff')}<script>setTimeout(() => document.querySelector('dl + div').remove(), 300)</script>`,
  struck: '<p><span>Price</span> <del>$99.00</del> <ins>$79.00</ins></p>',
  struckWithin:
    '<dl><dt>Price</dt><dd><span style="text-decoration:line-through"><b>99</b></span> 79</dd></dl>',
  struckRow: `<table>${HEAD}${rowOf('td', '<s>SKU-2</s>', '79')}</table>`,
  table: TABLE,
  twoTables: `<div><table width="300"><thead>${HEAD}</thead></table></div><div><div><table width="300">${ROW}</table></div></div>`,
  headless: `<table>${HEAD}${rowOf('td', 'SKU-1', '5')}</table><table>${ROW}</table>`,
  pinned: `<div role="grid" aria-rowcount="2" style="display:flex">${gridPart(1, 'Sku', 'SKU-2')}${gridPart(2, 'Price', '79')}</div>`,
  maskedBody: `<style>tbody{position:relative} tbody::after{content:'';position:absolute;inset:0;background:#fff}</style>
    <table><thead>${HEAD}</thead><tbody>${ROW}</tbody></table>`,
  emptyLoading: `<div role="grid">${gridHead}<div role="progressbar">◌</div></div>`,
  progressCell: `<table>${HEAD}${rowOf('td', 'SKU-2', '<div role="progressbar">◌</div>')}</table>`,
  empty: `<table>${HEAD}</table>`,
  nextButton: `${TABLE}<button aria-label="Next page">›</button>`,
  range: `${TABLE}<p>1–1 of 2</p>`,
  numbers: `${TABLE}<p class="paginator"><b>1</b> <a href="?p=2">2</a></p>`,
  lastPage: `${TABLE}<p class="pagination">1–1 of 1 <a href="?p=1">1</a> <button disabled aria-label="Next page">›</button></p>`,
  vertical: `<table>${rowOf('th', 'Price', 'Cost')}${rowOf('td', '79', '32')}${rowOf('th', 'Stock', 'Sold')}${rowOf('td', '4', '6')}</table>`,
  fallsBack: `${PRICE}<script>new WebSocket('/live'); fetch('/never'); setInterval(() => fetch('/never'), 1000)</script>`,
  toggle: '<label><input type="checkbox" checked style="opacity:0;width:0"> Featured</label>',
};

const server = await serve(({ pathname }) => {
  if (pathname === '/never') return undefined;
  const style =
    pathname === '/foreignStyle'
      ? `<link rel="stylesheet" href="http://localhost:${server.port}/hide.css">${PRICE}`
      : '';
  return `<!doctype html><main><h1>Shop</h1>${PAGES[pathname.slice(1)] ?? style}</main>`;
});
const checker = new PageChecker();
afterAll(() => checker.close().then(server.close));
const site = siteAt(server, { paths: ['/*'] });
const call = { caller: visitor };

const requestFor = (page, assert, intended?) => ({
  site,
  check: checkOf({ path: `/${page}`, timeout: page === 'liftingMask' ? '20s' : '50ms', assert }),
  business_id: 'SKU-2',
  intended,
});

/** `pass`, the class of a failure, or why there is no verdict. */
const outcome = (page, assertion, intended?) =>
  checker.verify(requestFor(page, [assertion], intended), call).then(
    ({ verification }) => verification.failure_class ?? 'pass',
    (error) => error.extra?.why ?? error.code,
  );

const price = (equals) => ({ label: 'Price', equals, number: true });
const cell = (equals) => ({ row: { Sku: '{id}' }, column: 'Price', equals });
const absent = (Sku) => ({ row: { Sku }, absent: true });

describe('a value counts where a person would see it', () => {
  test.each([
    ['dialog', price(79), 'covered'],
    ['dialog', { selector: '.error', absent: true }, 'covered'],
    ['mask', price(79), 'covered'],
    ['mask', { selector: 'main', contains: '79' }, 'covered'],
    ['clickThroughMask', price(79), 'covered'],
    ['pseudoMask', price(79), 'covered'],
    ['fadedMask', price(79), 'covered'],
    ['comingMask', price(79), 'covered'],
    ['maskedFrame', price(79), 'covered'],
    ['maskBelowFold', price(79), 'covered'],
    ['cutOff', price(79), 'covered'],
    ['sameColour', price(79), 'same_colour'],
    ['foreignStyle', price(79), 'origin_blocked'],
    ['mask', { selector: 'main', contains: 'Shop' }, 'pass'],
    ['onDark', price(79), 'pass'],
    ['belowFold', price(79), 'pass'],
    ['cookieBar', price(79), 'pass'],
    ['highlight', price(79), 'pass'],
    ['liftingMask', price(79), 'pass'],
    ['struck', price(79), 'pass'],
    ['struck', price(99), 'mismatch'],
    ['struckWithin', price(79), 'pass'],
    ['struckWithin', { selector: 'dd', contains: '99' }, 'mismatch'],
  ])('%s, %j: %s', async (page, assertion, expected) => {
    expect(await outcome(page, assertion)).toBe(expected);
  });

  test('a reader is told what is struck through', async () => {
    const input = { site: 's', path: '/struck', selector: 'p' };
    expect((await checker.readPageText(site, input, call)).untrusted_text).toBe('Price ~~$99.00~~ $79.00');
  });
});

describe("a row is found in its table, and its absence needs the table's word", () => {
  test.each([
    ['twoTables', cell(79), 'pass'],
    ['twoTables', absent('{id}'), 'mismatch'],
    ['twoTables', absent('SKU-3'), 'pass'],
    ['pinned', cell(79), 'pass'],
    ['pinned', { row: '{id}', count: 1 }, 'pass'],
    ['pinned', absent('SKU-3'), 'pass'],
    ['struckRow', absent('{id}'), 'mismatch'],
    ['table', { row: '{id}', cell: '.now', equals: 79 }, 'pass'],
    ['table', { row: 'SKU-3', cell: '.now', equals: 79 }, 'mismatch'],
    ['table', { row: { Code: '{id}' }, absent: true }, 'no_table'],
    ['plain', { row: '{id}', absent: true }, 'no_table'],
    ['headless', absent('{id}'), 'no_table'],
    ['mask', absent('SKU-3'), 'covered'],
    ['maskedBody', absent('SKU-3'), 'covered'],
    ['emptyLoading', absent('SKU-3'), 'covered'],
    ['progressCell', absent('SKU-3'), 'pass'],
    ['empty', absent('SKU-3'), 'pass'],
    ['nextButton', absent('SKU-3'), 'more_pages'],
    ['range', absent('SKU-3'), 'more_pages'],
    ['numbers', absent('SKU-3'), 'more_pages'],
    ['nextButton', cell(79), 'pass'],
    ['lastPage', absent('SKU-3'), 'pass'],
    ['vertical', { row: { Cost: '32' }, column: 'Stock', equals: 79 }, 'mismatch'],
  ])('%s, %j: %s', async (page, assertion, expected) => {
    expect(await outcome(page, assertion)).toBe(expected);
  });
});

describe('intended values', () => {
  const featured = { label: 'Featured', checked: { name: 'featured' } };

  test('a checkbox is compared with one', async () => {
    const outcomes = [];
    for (const value of [true, 'false', 'maybe'])
      outcomes.push(await outcome('toggle', featured, { featured: value }));
    expect(outcomes).toEqual(['pass', 'mismatch', 'VALIDATION_FAILED']);
    const { steps } = await tryCheck(checker, requestFor('toggle', [featured], { featured: true }), call);
    expect(steps[1]).toMatchObject({ step: 'wrong_value', ok: true });
  });

  test('a check of two may be called with one, and names the other as unchecked', async () => {
    const assert = [price({ name: 'price' }), { label: 'Cost', equals: { name: 'cost' } }];
    const verdictOn = async (intended) =>
      (await checker.verify(requestFor('vertical', assert, intended), call)).verification;
    expect(await verdictOn({ price: 79 })).toMatchObject({ passed: true, unchecked: ['cost'] });
    expect(await verdictOn({ cost: 79 })).toMatchObject({ passed: false, unchecked: ['price'] });
    await expect(verdictOn({})).rejects.toMatchObject({ code: 'VALIDATION_FAILED' });
  });
});

describe('a drafted check', () => {
  const draft = async (page, expected) =>
    (
      await draftCheck(checker, {
        siteName: 's',
        site,
        url: `${server.origin}/${page}?id=7`,
        id: '7',
        expected,
        session: null,
      })
    ).check.assert;

  test("names a description list's values by their captions, and not by one another", async () => {
    expect(await draft('vertical', { price: '79', cost: '32' })).toEqual([
      { label: 'Price', equals: { name: 'price' }, number: true },
      { label: 'Cost', equals: { name: 'cost' }, number: true },
    ]);
  });

  test('names a refused socket, and not the polling that the page falls back on', async () => {
    await expect(draft('fallsBack', { price: '79' })).rejects.toThrow('--trust-socket /live');
    expect(await outcome('fallsBack', price(79))).toBe('socket_refused');
  });

  test('finds a new price beside the old one, and a checkbox', async () => {
    expect(await draft('struck', { price: '79' })).toMatchObject([{ label: 'Price' }]);
    expect(await draft('toggle', { featured: 'true' })).toEqual([
      { label: 'featured', checked: { name: 'featured' } },
    ]);
  });
});
