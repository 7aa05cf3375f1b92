import { afterAll, describe, expect, test } from 'vitest';
import { PageChecker } from '../../src/verify/checker.js';
import { checkOf, serve, signedInAs, siteAt, visitor } from './harness.js';

const main = (script, body = '<b id="price">79</b>') => `<main>Shop ${body}</main><script>${script}</script>`;
const FAILS = `price.textContent = '99'; price.insertAdjacentHTML('afterend', '<p class="error">Oops</p>')`;
const rows = (count) =>
  Array.from({ length: count }, (_, n) => `<div class="row" style="height:30px">row ${n}</div>`).join('');
let storedPrice = '79';

const PAGES = {
  socket: () => main(`new WebSocket('/live').onmessage = () => { ${FAILS} }`),
  stream: () => main(`new EventSource('/events').onmessage = () => { ${FAILS} }`),
  worker: () =>
    main(`new Worker(URL.createObjectURL(new Blob(['postMessage(1)']))).onmessage = () => { ${FAILS} }`),
  optionalWorker: () => main(`if (window.Worker) new Worker('/none')`),
  inner: () => '<p class="error">Oops</p><b id="stock">12</b>',
  frame: () => main('', '<iframe src="/inner"></iframe>'),
  sandboxed: () => main('', '<iframe sandbox src="/inner"></iframe>'),
  lazyFrame: () => main('', `${rows(300)}<iframe loading="lazy" src="/inner"></iframe>`),
  foreignFrame: () => main('', `<iframe src="${elsewhere}/inner"></iframe>`),
  closedShadow: () =>
    main(
      `price.outerHTML = '<div id="host"></div>'; host.attachShadow({ mode: 'closed' }).innerHTML = '<p class="error">Oops</p>'`,
    ),
  timer: () => main(`setTimeout(() => fetch('/api').then(() => { ${FAILS} }), 400)`),
  clock: () =>
    main('(function tick() { setTimeout(tick, 100 + Math.random() * 50) })(); setInterval(() => {}, 200)'),
  post: () => main(`(async () => { await fetch('/graphql', { method: 'POST' }); ${FAILS} })()`),
  failedRefresh: () => main(`fetch('/broken').then(() => {})`),
  analytics: () =>
    main(
      `fetch('/collect', { method: 'POST' }).catch(() => {}); fetch('/log', { method: 'POST', keepalive: true }).then(() => {})`,
    ),
  windowed: () =>
    main('', `<div style="height:300px;overflow:auto"><div style="height:30000px">${rows(12)}</div></div>`),
  windowedPage: () => main('', `<div style="height:30000px">${rows(40)}</div><footer>End</footer>`),
  counted: () => main('', '<table aria-rowcount="1000"><tr class="row"><td>row 1</td></tr></table>'),
  scrolling: () => main('', `<div style="height:300px;overflow:auto">${rows(100)}</div>`),
  remembering: () =>
    main(`price.textContent = localStorage.price ?? '…';
      fetch('/api').then((r) => r.json()).then((now) => setTimeout(() => { price.textContent = localStorage.price = now.price }, 300))`),
  // Each of these says whether an earlier load has left its mark.
  local: () =>
    main(`price.textContent = localStorage.seen ?? 'clean'; onpagehide = () => { localStorage.seen = 1 }`),
  session: () => main(`price.textContent = sessionStorage.seen ?? 'clean'; sessionStorage.seen = 1`),
  cookie: () =>
    main(`price.textContent = document.cookie.replace('user=clerk', 'clean'); document.cookie = 'seen=1'`),
  named: () => main(`price.textContent = window.name || 'clean'; window.name = 'seen'`),
  database: () =>
    main(`const asking = indexedDB.open('db'); let isNew; asking.onupgradeneeded = () => { isNew = true };
      asking.onsuccess = () => { price.outerHTML = '<b id="price" class="read">' + (isNew ? 'clean' : 'seen') + '</b>' }`),
};

const server = await serve(
  (url, request, response) => {
    const name = url.pathname.slice(1);
    if (name === 'api') return { price: storedPrice };
    if (name === 'broken') response.statusCode = 500;
    if (name === 'rotating') {
      const turn = Number(/user=(\d+)/.exec(request.headers.cookie)?.[1] ?? 0);
      response.setHeader('set-cookie', `user=${turn + 1}; HttpOnly; Path=/`);
      return main('', `<b id="price">${turn}</b>`);
    }
    if (name !== 'events') return PAGES[name]?.() ?? '';
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    setTimeout(() => response.write('data: 99\n\n'), 300);
  },
  (socket) => setTimeout(() => socket.send('99'), 300),
);
const elsewhere = `http://localhost:${server.port}`;
const checker = new PageChecker();
afterAll(() => checker.close().then(server.close));

const noError = { selector: '.error', absent: true };
const price = (text) => ({ selector: '#price', text });
const gone = { selector: '.row', with_text: 'row 500', absent: true };
const LISTED = { read_only_sockets: ['/live', '/events'] };

/** `pass`, the class of a failure, or why there is no verdict. */
function outcome(page, assertion, { site = {}, timeout = '20s', caller = visitor } = {}) {
  const check = checkOf({ path: '/{id}', timeout, assert: [assertion] });
  return checker.verify({ site: siteAt(server, site), check, business_id: page }, { caller }).then(
    ({ verification }) => verification.failure_class ?? 'pass',
    (error) => error.extra?.why ?? error,
  );
}

// One at a time: a starved browser runs out of time, which is another cause for no verdict.
describe('a page that was not seen whole', () => {
  test.each([
    ['socket', noError, 'socket_refused'],
    ['socket', price('79'), 'socket_refused'],
    ['socket', price('99'), 'socket_refused'],
    ['worker', noError, 'worker_refused'],
    ['worker', price('99'), 'worker_refused'],
    ['post', price('79'), 'post_blocked'],
    ['failedRefresh', price('79'), 'page'],
    ['foreignFrame', noError, 'frame_unread'],
    ['foreignFrame', { selector: '#stock', text: '12' }, 'frame_unread'],
    ['windowed', gone, 'long_list'],
    ['windowed', { selector: '.row', count: 12 }, 'long_list'],
    ['windowedPage', gone, 'long_list'],
    ['counted', gone, 'long_list'],
    ['stream', { selector: '.warning', absent: true }, 'stream_open'],
  ])('%s gives no verdict on %j', async (page, assertion, why) => {
    expect(await outcome(page, assertion, { timeout: '600ms' })).toBe(why);
  });

  test.each([
    ['socket', noError, LISTED],
    ['socket', price('79'), LISTED],
    ['stream', price('79'), {}],
    ['frame', noError, {}],
    ['frame', { selector: 'main', with_text: 'Oops', absent: true }, {}],
    ['sandboxed', noError, {}],
    ['lazyFrame', noError, {}],
    ['foreignFrame', noError, { other_origins: [elsewhere] }],
    ['closedShadow', noError, {}],
    ['timer', price('79'), {}],
  ])('%s is seen through, and %j fails', async (page, assertion, site) => {
    expect(await outcome(page, assertion, { site, timeout: '100ms' })).toBe('mismatch');
  });

  test.each([
    ['socket', price('99'), LISTED],
    ['socket', price('79'), { ignore: ['sockets'] }],
    ['optionalWorker', price('79'), { ignore: ['workers'] }],
    ['frame', { selector: '#stock', text: '12' }, {}],
    ['frame', { selector: 'body', contains: 'Oops' }, {}],
    ['foreignFrame', { selector: 'main', contains: 'Shop' }, {}],
    ['timer', price('99'), {}],
    ['clock', price('79'), {}],
    ['analytics', price('79'), {}],
    ['scrolling', gone, {}],
    ['windowed', { selector: '.row', with_text: 'row 11', state: 'visible' }, {}],
  ])('%s still passes %j', async (page, assertion, site) => {
    expect(await outcome(page, assertion, { site })).toBe('pass');
  });
});

describe('a look leaves nothing behind', () => {
  test('a value that an earlier check left in local storage does not pass', async () => {
    expect(await outcome('remembering', price('79'))).toBe('pass');
    storedPrice = '99';
    expect(await outcome('remembering', price('79'), { timeout: '100ms' })).toBe('mismatch');
  });

  test.concurrent.each(['local', 'session', 'cookie', 'named', 'database'])('nothing in %s', async (page) => {
    const site = siteAt(server, { session: 'user', paths: ['/*'] });
    const input = { site: 's', path: `/${page}`, selector: page === 'database' ? '.read' : '#price' };
    for (const _ of ['first', 'second']) {
      const { untrusted_text } = await checker.readPageText(site, input, {
        caller: signedInAs('clerk', page),
      });
      expect(untrusted_text).toBe('clean');
    }
  });

  test('but the sign-in, as the server has renewed it', async () => {
    const options = { site: { session: 'user' }, caller: signedInAs('0'), timeout: '100ms' };
    for (const turn of ['0', '1']) expect(await outcome('rotating', price(turn), options)).toBe('pass');
  });
});
