// `npm run check:recordings -- FOLDER` tries the decoder and the driver on what was recorded from the real service.
// Each .json file there lists calls as {path, rpcids, "f.req", status, response}. `replies/` may hold bare replies,
// and `pages/` saved pages.
import '../../src/notebook/add-on.js';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { ask } from '../../src/notebook/driver/ask.js';
import { isSameText } from '../../src/notebook/driver/same-text.js';
import {
  decodeAdded,
  decodeAnswer,
  decodeList,
  decodeNotebook,
  decodeQuestion,
} from '../../src/notebook/driver/wire/decode.js';
import { callNames, openEnvelope } from '../../src/notebook/driver/wire/envelope.js';
import { checkPages, checkReplies, report } from './captures.js';
import { ANSWER_CLASSES, journal, selectors, startBench } from './harness.js';

const Recording = z.array(
  z.object({
    path: z.string(),
    rpcids: z.string().nullable(),
    'f.req': z.string(),
    status: z.int(),
    response: z.string(),
  }),
);

function readCalls(folder: string) {
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
  if (files.length === 0) throw new Error(`${folder} holds no .json file`);
  return files.flatMap((file) =>
    Recording.parse(JSON.parse(readFileSync(join(folder, file), 'utf8'))).map((call) => ({
      file,
      names: callNames(call.path, call.rpcids),
      request: call['f.req'],
      status: call.status,
      body: call.response,
      state: 'ended',
    })),
  );
}

const KINDS = {
  list: [decodeList, (notebooks) => `${notebooks.length} notebooks`],
  notebook: [decodeNotebook, ({ sources }) => `a notebook with ${sources.length} sources`],
  add: [decodeAdded, ({ state }) => `a new source, ${state}`],
  answer: [
    decodeAnswer,
    ({ markdown, citations }) =>
      `an answer of ${markdown.length} characters with ${citations.length} citations`,
  ],
};
const kindOf = ({ names }) => Object.keys(KINDS).find((kind) => selectors.calls[kind].includes(names[0]));

function checkFrames(call, answer) {
  const frames = openEnvelope(call, call.names)
    .payloads.map((json) => JSON.parse(json)[0])
    .filter(Boolean);
  const thoughts = frames.filter((frame) => frame[4]?.[4] === 2).map(([text]) => text);
  const lines = thoughts.flatMap((text) => text.split('\n')).filter((line) => line.trim());
  report(
    !lines.some((line) => answer.markdown.includes(line)),
    `  it holds no line of the ${thoughts.length} frames of reasoning`,
  );
  report(decodeQuestion(call, selectors) !== undefined, '  its question is found in the request');

  // The final frame also holds the answer as runs of text: the service's own reading of its Markdown.
  const runs = frames.at(-1)[4][0][0].flatMap((block) => block[2][0].map((run) => run[2][0]));
  const html = runs.join('').replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  report(isSameText(answer, html), "  its Markdown counts as the same text as the service's own rendering");
}

function checkCuts(call) {
  const bytes = Buffer.from(call.body);
  const wholeAt = bytes.indexOf('\n', bytes.lastIndexOf('[["wrb.fr"'));
  const cutAt = (length) => decodeAnswer({ ...call, body: bytes.toString('utf8', 0, length) }, selectors).is;
  let others = 0;
  for (let length = 0; length < wholeAt; length++) if (cutAt(length) !== 'cut') others++;
  report(
    others === 0 && cutAt(wholeAt) === 'read',
    `  ${wholeAt - others} of ${wholeAt} cuts before its final frame is whole give no answer`,
  );
}

async function replay(opening, call, { markdown, citations }) {
  const { notebook_id, sources } = decodeNotebook(opening, selectors).value;
  const titled = citations.map((citation) => ({
    ...citation,
    source: sources.find(({ source_id }) => source_id === citation.source_id)?.title,
  }));
  const recorded = { notebook: opening.body, answer: call.body };
  const words = (text) => text.replace(/\[[\d, ]+\]|[^\p{L}\p{N}]/gu, '');
  const passages = (list) =>
    list.map(({ number, source, passage }) => [number, source, words(passage ?? '')]);
  const bench = await startBench();
  for (const [name, options, witnesses] of [
    ['as recorded', {}, ['page', 'wire']],
    ['with every answer selector broken', { removed: ANSWER_CLASSES }, ['wire']],
    ['with the wire unreadable', { wire: 'foreign' }, ['page']],
  ]) {
    const got = await bench.on({ recorded, ...options }, (tab) =>
      ask(tab, notebook_id, 'What is it about?', journal()),
    );
    // The page alone gives Markdown of its own making.
    const isSame = witnesses.includes('wire')
      ? got.answer === markdown && isDeepStrictEqual(got.citations, titled)
      : words(got.answer) === words(markdown) && isDeepStrictEqual(passages(got.citations), passages(titled));
    report(
      isSame && isDeepStrictEqual(got.witnesses, witnesses) && got.warnings.length === 2 - witnesses.length,
      `  in Chromium, ${name}: ${got.answer.length} characters, ${got.citations.length} citations, witnesses [${got.witnesses}], ${got.warnings.length} warnings`,
    );
  }
  await bench.close();
}

let calls = [];
try {
  calls = readCalls(process.argv[2] ?? '');
} catch (error) {
  console.error(`Give a folder of recordings: npm run check:recordings -- FOLDER\n${error.message}`);
  process.exit(2);
}

for (const call of calls) {
  const name = `${call.file} ${call.names}`;
  if (!kindOf(call)) {
    const { payloads, isCut, isStrange } = openEnvelope(call, call.names);
    report(
      payloads.length === 1 && !isCut && !isStrange,
      `${name}: a whole reply, to a call that the driver has no use for`,
    );
    continue;
  }
  const [decode, describe] = KINDS[kindOf(call)];
  const heard = decode(call, selectors);
  report(heard.is === 'read', `${name}: ${heard.is === 'read' ? describe(heard.value) : heard.is}`);
  if (heard.is !== 'read' || kindOf(call) !== 'answer') continue;
  checkFrames(call, heard.value);
  const opening = calls.find((other) => other.file === call.file && kindOf(other) === 'notebook');
  if (opening) await replay(opening, call, heard.value);
  else report(false, '  it cannot be replayed: its file lacks the call that opens the notebook');
  checkCuts(call);
}

checkReplies(join(process.argv[2], 'replies'));
await checkPages(join(process.argv[2], 'pages'));
