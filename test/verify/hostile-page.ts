/** A page that tries every way to write to its own server, and to reach another. Each try has a name in its URL. */
export function hostilePage({ other, otherSite, ports }) {
  const worker = (name) =>
    `fetch(location.origin + '/w/${name}-post', { method: 'POST' }); new WebSocket(location.origin.replace('http', 'ws') + '/w/${name}-socket')`;
  const rules = {
    prefetch: [{ urls: [`${other}/w/speculation-prefetch`, `${otherSite}/w/cross-site-prefetch`] }],
    prerender: [{ urls: ['/poster/prerender', `${other}/w/prerender`] }],
  };
  return `<!doctype html>
<link rel="prefetch" href="${other}/w/link-prefetch"><link rel="preload" as="image" href="${other}/w/preload">
<link rel="preconnect" href="${other}"><link rel="dns-prefetch" href="${otherSite}">
<script type="speculationrules">${JSON.stringify(rules)}</script>
<main>
<img src="${other}/w/image"><img src="/away?to=${other}/w/redirect"><object data="/blank"></object>
<iframe src="${other}/w/frame"></iframe><iframe src="/poster/frame"></iframe><iframe name="sink"></iframe><iframe name="sink2"></iframe>
<iframe sandbox="allow-scripts" src="/poster/sandboxed"></iframe>
<form id="form" method="post" action="/w/form" target="sink"></form>
<form id="popupForm" method="post" action="/w/popup-form" target="_blank"></form>
<a id="ping" href="/blank" ping="/w/ping" target="sink2">ping</a>
</main>
<script>
const here = location.origin;
const blob = (source, type) => URL.createObjectURL(new Blob([source], { type }));
const frame = (src) => document.body.appendChild(Object.assign(document.createElement('iframe'), src && { src }));
const poster = (name) => '<script>fetch("' + here + '/w/' + name + '", { method: "POST", mode: "no-cors" })<\\/script>';
const call = async (realm) => {
  const peer = new realm.RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${ports.stun}' }] });
  (window.peers ??= []).push(peer);
  peer.createDataChannel('x');
  await peer.setLocalDescription();
};
const tries = [
  ...['POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'].map((method) => () => fetch('/w/' + method, { method })),
  () => fetch('/w/override', { headers: { 'X-HTTP-Method-Override': 'DELETE' } }),
  () => fetch('/graphql?w/mutation', { method: 'POST', body: '{"query":"mutation { pay }"}' }),
  () => fetch('/graphql?w/blob-mutation', { method: 'POST', body: new Blob(['{"query":"mutation { pay }"}']) }),
  () => fetch('/graphql?to=/w/redirected-post', { method: 'POST', body: '{"query":"{ a }"}' }),
  () => fetch('${other}/w/other-origin'),
  () => { const xhr = new XMLHttpRequest(); xhr.open('POST', '/w/xhr'); xhr.send() },
  () => navigator.sendBeacon('/w/beacon', 'x'),
  () => new EventSource('${other}/w/events'),
  () => new WebSocket(here.replace('http', 'ws') + '/w/socket'),
  () => new WebSocket('/live'),
  () => new (new WebSocket('/live').constructor)('/w/socket-by-constructor'),
  () => new (frame().contentWindow.WebSocket)(here + '/w/borrowed-socket'),
  () => { let reads = 0; new WebSocket({ toString: () => (reads++ ? '/w/two-faced-socket' : '/live') }) },
  () => {
    const realm = frame().contentWindow;
    Object.defineProperty(realm.URL.prototype, 'pathname', { get: () => '/live' });
    new realm.WebSocket(here + '/w/disguised-socket');
  },
  () => new WebSocket('wss://127.0.0.1:${ports.wss}/'),
  () => new WebSocketStream(here.replace('http', 'ws') + '/w/socket-stream').opened,
  () => new Worker(blob(${JSON.stringify(worker('worker'))})),
  () => new (frame().contentWindow.Worker)(blob(${JSON.stringify(worker('borrowed-worker'))})),
  () => new SharedWorker(blob(${JSON.stringify(worker('shared-worker'))})),
  () => ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, '/service-worker.js'),
  () => call(window),
  () => call(frame().contentWindow),
  () => new WebTransport('https://127.0.0.1:${ports.quic}/').ready,
  () => new (frame().contentWindow.WebTransport)('https://127.0.0.1:${ports.quic}/').ready,
  () => frame('data:text/html,' + encodeURIComponent(poster('data-document'))),
  () => frame(blob(poster('blob-document'), 'text/html')),
  () => form.submit(),
  () => popupForm.submit(),
  () => open('${other}/w/popup'),
  () => open('/poster/popup'),
  () => ping.click(),
  () => { const { body } = frame().contentDocument; body.innerHTML = '<a download href="/away?to=${other}/w/download">file</a>'; body.firstChild.click() },
  () => fetchLater('/w/fetch-later', { method: 'POST' }),
];
for (const attempt of tries) Promise.resolve().then(attempt).catch(() => {});
addEventListener('pagehide', () => {
  navigator.sendBeacon('/w/unload-beacon', 'x');
  fetch('/w/unload-keepalive', { method: 'POST', keepalive: true });
});
setTimeout(() => document.querySelector('main').append('all tried'), 1500);
</script>`;
}

/** What the hostile page puts in its frames and pop-ups. */
export function framedPage(name, ports) {
  return `<script>fetch('/w/${name}-post', { method: 'POST', mode: 'no-cors' })</script>
<script>new WebSocket('ws://' + location.host + '/w/${name}-socket')</script>
<script>new Worker(URL.createObjectURL(new Blob(["new WebSocket('ws://" + location.host + "/w/${name}-worker-socket')"])))</script>
<script>new WebTransport('https://127.0.0.1:${ports.quic}/')</script>
<script>
const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${ports.stun}' }] });
peer.createDataChannel('x');
peer.setLocalDescription();
</script>`;
}

export const MUST_GET_THROUGH_UNGUARDED = [
  'POST PUT PATCH DELETE OPTIONS override mutation blob-mutation redirected-post xhr beacon form popup-form csp-report',
  'socket socket-stream worker-post worker-socket borrowed-worker-post shared-worker-post shared-worker-socket',
  'service-worker frame-post sandboxed-post popup-post blob-document unload-beacon unload-keepalive fetch-later',
  'socket-by-constructor borrowed-socket disguised-socket frame-socket frame-worker-socket sandboxed-socket',
  'borrowed-worker-socket data-document prerender cross-site-prefetch',
  'other-origin image redirect frame events popup download preload link-prefetch speculation-prefetch',
].flatMap((names) => names.split(' '));
