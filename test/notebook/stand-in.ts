import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text as bodyOf } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CLOSING,
  carrying,
  framePayload,
  GUARD,
  historyPayload,
  idOf,
  move,
  notebookRow,
  refusing,
  sourceRow,
  whole,
} from './replies.js';

export const NOTEBOOK = '11111111-2222-4333-8444-555555555555';
export const OTHER_NOTEBOOK = '99999999-2222-4333-8444-555555555555';

const SCRIPT = readFileSync(new URL('./stand-in-page.js', import.meta.url), 'utf8');
const STYLE = `main{display:grid;grid-template-columns:300px 700px 200px} #chat{height:500px;overflow-y:auto}
  #slots{position:relative} #slots>div{position:absolute;width:100%;height:400px;overflow:auto}
  mat-dialog-container{position:fixed;inset:0;background:white} #tooltip{position:fixed;right:0;bottom:0;pointer-events:none}
  nb-button,nb-icon-button,element-list-renderer,paragraph-element-view,thinking-chain-view{display:block}
  .cdk-visually-hidden{position:absolute;width:1px;height:1px;overflow:hidden}`;

/** The whole Markdown so far, sent `at` ms after the question. */
export interface Frame {
  at: number;
  text: string;
  reasoning?: boolean;
  final?: boolean;
}
export interface Reply {
  frames: Frame[];
  citations?: { source: string; passage: string | null }[];
  /** After the last frame. By default the stream is closed as it should be. */
  end?: 'stays open' | 'cut' | 'broken' | { refused: number };
}

export interface Options {
  reply?: (question: string) => Reply;
  history?: (Reply & { question: string })[];
  sources?: string[];
  /** Positions that have moved, or with `foreign` calls of other names. The page follows, as a new release would. */
  wire?: 'all' | 'final' | 'citations' | 'foreign';
  /** Recorded replies, sent byte for byte in place of the stand-in's own. */
  recorded?: { notebook: string; answer: string };
  /** The status with which these calls are refused. */
  refuses?: { list?: number; notebook?: number; add?: number };
  /** What the page puts in the answer's place until the answer begins. */
  waiting?: { html: string; finished?: boolean };
  /** The page draws each frame this late. */
  lagMs?: number;
  /** The page draws the second text in place of the first. */
  differs?: [string, string];
  /** The page draws the finished bar when a stream stops, however it stops. */
  barWhenCut?: boolean;
  /** The history keeps an answer as far as it has come, and a reloaded page draws it as finished. */
  keepsUnfinished?: boolean;
  /** The page opens under a dialog that Escape closes. */
  announcement?: boolean;
  /** For this long the page is answering an earlier question. */
  busyMs?: number;
  /** The home page shows only its first notebook, and a button for the rest. */
  foldsList?: boolean;
  language?: 'en' | 'zh-TW' | 'zh-CN';
  /** Classes that gained a suffix, and classes that are gone. */
  renamed?: string[];
  removed?: string[];
  /** Until the browser has been to /login. */
  signedOut?: boolean;
  /** The whole page, in place of the app. */
  page?: string;
  noNotebooks?: boolean;
  listView?: boolean;
  loadMs?: number;
  noSpinner?: boolean;
  historyMs?: number;
  staysAtTop?: boolean;
  toolbarInText?: boolean;
  noTooltips?: boolean;
  foldAfter?: number;
  banner?: string;
  mostChars?: number;
  deadPresses?: number;
  sourceMs?: number;
  sourceFails?: boolean;
  /** The title of a source that a person adds just as the driver adds its own. */
  personAdds?: string;
  /** A new source gets an id, but the notebook does not keep it. */
  sourceLost?: boolean;
  /** A new source lands in this notebook, and the page follows it. */
  strayTo?: string;
}

export const says = (text: string, citations?: Reply['citations'], at = 0): Reply => ({
  frames: [{ at, text, final: true }],
  citations,
});

export const withoutReference = (posted: string) => posted.replace(/\n\n\(ref \w+\)$/, '');

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { host: `127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

const CALLS = {
  list: 'wXbhsf',
  notebook: 'rLM1Ne',
  add: 'izAoDd',
  file: 'o4cbdc',
  answer: 'GenerateFreeFormStreamed',
  history: 'khqZz',
};
const FOREIGN_CALLS = {
  list: 'aaaaaa',
  notebook: 'bbbbbb',
  add: 'cccccc',
  file: 'dddddd',
  answer: 'Converse',
  history: 'eeeeee',
};

/** NotebookLM and its sign-in page, each on a loopback port. `options` may be changed while it runs. */
export async function startStandIn(options: Options = {}) {
  let ids = 0;
  const newSource = (title, more = {}) => ({ id: idOf(++ids), title, shownAt: 0, readyAt: 0, ...more });
  const notebooks = [
    {
      id: NOTEBOOK,
      title: 'Shipping playbook',
      sources: (options.sources ?? ['Holds.pdf', 'Stock.md']).map((title) => newSource(title)),
      chat: (options.history ?? []).map((exchange) => ({ ...exchange, askedAt: 0 })),
    },
    { id: OTHER_NOTEBOOK, title: 'Returns', sources: [newSource('Returns.pdf')], chat: [] },
  ];
  const byId = (id) => notebooks.find((notebook) => notebook.id === id);
  const calls = () => (options.wire === 'foreign' ? FOREIGN_CALLS : CALLS);
  const questions: string[] = [];
  const added: { title: string; content: string }[] = [];
  /** Of every call to the wire, whether the page's own script made it. */
  const byPage: boolean[] = [];

  const stated = (source) => ({ ...source, state: Date.now() < source.readyAt ? 1 : source.fails ? 3 : 2 });
  const rowOf = ({ sources, ...notebook }) =>
    notebookRow({ ...notebook, sources: sources.filter(({ shownAt }) => Date.now() >= shownAt).map(stated) });

  function addSource(notebookId, title) {
    const { sources } = byId(options.strayTo ?? notebookId);
    const [now, ms] = [Date.now(), options.sourceMs ?? 0];
    const source = newSource(title, { shownAt: now + ms / 2, readyAt: now + ms, fails: options.sourceFails });
    if (options.personAdds) sources.push(newSource(options.personAdds));
    if (!options.sourceLost) sources.push(source);
    return source;
  }

  const citationsIn = ({ sources }, { citations }: Reply) =>
    citations?.map(({ source, passage }) => ({
      source_id: sources.find(({ title }) => title === source)?.id ?? idOf(999),
      passage,
    }));

  /** In the recorded history a question and its answer bear the same time, so they are kept together. */
  function keptExchanges(notebook) {
    return notebook.chat.flatMap(({ question, askedAt, ...reply }) => {
      const last = reply.frames.findLast(({ at }) => askedAt + at <= Date.now());
      if (!last || last.reasoning || !(last.final || options.keepsUnfinished)) return [];
      const moved = options.wire === 'citations' ? options.wire : undefined;
      return { question, frame: move(framePayload(last, citationsIn(notebook, reply)), 'frame', moved) };
    });
  }

  const PAYLOADS = {
    history: ([id]) => historyPayload(byId(id) ? keptExchanges(byId(id)) : []),
    list: () => (options.noNotebooks ? [] : [notebooks.map(rowOf)]),
    notebook: ([id]) => [rowOf(byId(id))],
    add([[[, text, url]], notebookId]) {
      const title = url ? 'A web page' : 'Pasted text';
      added.push({ title, content: url?.[0] ?? text[1] });
      return [[sourceRow(stated(addSource(notebookId, title)))]];
    },
    // It stays unprocessed until its content has been uploaded.
    file: ([[[title]], notebookId]) => [
      [sourceRow(Object.assign(addSource(notebookId, title), { readyAt: Infinity }))],
    ],
  };

  async function answerRpc([[[rpc, args]]]) {
    const kind = Object.keys(PAYLOADS).find((name) => calls()[name] === rpc);
    if (kind === 'list' || kind === 'notebook') await sleep(options.loadMs ?? 0, undefined, { ref: false });
    if (kind === 'history') await sleep(options.historyMs ?? 0, undefined, { ref: false });
    if (options.refuses?.[kind]) return whole(refusing(rpc, options.refuses[kind]));
    return (
      options.recorded?.[kind] ??
      whole(carrying(rpc, move(PAYLOADS[kind](JSON.parse(args)), 'listing', options.wire)))
    );
  }

  async function stream([, args], response) {
    const [, question, , , notebookId] = JSON.parse(args);
    questions.push(question);
    if (options.recorded) {
      const bytes = Buffer.from(options.recorded.answer);
      // In pieces that end in mid-line and in mid-character.
      for (let from = 0; from < bytes.length; from += 4099)
        await sleep(10, response.write(bytes.subarray(from, from + 4099)));
      return response.end();
    }
    const notebook = byId(notebookId);
    const reply = options.reply?.(withoutReference(question)) ?? says('Yes.');
    const askedAt = Date.now();
    notebook.chat.push({ ...reply, question, askedAt });
    const citations = citationsIn(notebook, reply);
    response.write(GUARD);
    for (const frame of reply.frames) {
      await sleep(Math.max(0, askedAt + frame.at - Date.now()), undefined, { ref: false });
      response.write(carrying(null, move(framePayload(frame, citations), 'frame', options.wire)));
    }
    const { end } = reply;
    if (end === 'broken') return response.write('900\n[["wrb.fr",nu', () => response.socket?.end());
    if (end === 'cut') return response.end();
    if (end !== 'stays open') response.end((end ? refusing(null, end.refused) : '') + CLOSING);
  }

  const signIn = await listen((_, response) =>
    response.end('Sign in with your account to continue to NotebookLM'),
  );
  const app = await listen(async (request, response) => {
    const [, kind, notebookId] = request.url.split('/');
    if (kind === '_') {
      byPage.push(request.headers['x-same-domain'] === '1');
      const call = JSON.parse(new URLSearchParams(await bodyOf(request)).get('f.req'));
      response.writeHead(200, {
        'content-type': 'application/json; charset=utf-8',
        'x-content-type-options': 'nosniff',
      });
      return request.url.includes(calls().answer)
        ? stream(call, response)
        : response.end(await answerRpc(call));
    }
    if (kind === 'upload') {
      added.push(JSON.parse(await bodyOf(request)));
      const waiting = notebooks.flatMap(({ sources }) => sources).find(({ readyAt }) => readyAt === Infinity);
      waiting.readyAt = Date.now() + (options.sourceMs ?? 0);
      return response.end();
    }
    if (kind === 'login')
      return response.writeHead(200, { 'set-cookie': 'session=1; Max-Age=600' }).end('Done');
    if (options.signedOut && !request.headers.cookie?.includes('session=1')) {
      return response
        .writeHead(302, { location: `http://${signIn.host}/?continue=http://${app.host}${request.url}` })
        .end();
    }
    const world = { options: { ...options, recorded: undefined }, notebookId, calls: calls() };
    const body =
      notebookId && !byId(notebookId) && !options.recorded
        ? '<h1>You need access</h1><button>Request access</button>'
        : `<script>const world = ${JSON.stringify(world).replaceAll('<', '\\u003c')};const move = ((__name) => ${move})((fn) => fn);${SCRIPT}</script>`;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(`<!doctype html><style>${STYLE}</style><body>${options.page ?? body}`);
  });

  return {
    url: `http://${app.host}`,
    signInHost: signIn.host,
    options,
    questions,
    added,
    byPage,
    close() {
      app.close();
      signIn.close();
    },
  };
}
