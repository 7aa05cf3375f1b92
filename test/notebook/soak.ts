// Seeded runs with random streaming, layouts and faults: `npm run soak:notebook -- [runs] [seed]`. It fails on any
// wrong text or double post, and on any error in a run with one sound witness and none that speaks against it.
import '../../src/notebook/add-on.js';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { ask } from '../../src/notebook/driver/ask.js';
import { ANSWER_CLASSES, journal, startBench } from './harness.js';
import { type Frame, NOTEBOOK, type Options, says } from './stand-in.js';

const [runs = 500, seed = 2026] = process.argv.slice(2).map(Number);
const AT_ONCE = 6;
const QUESTION = 'What now?';

const SENTENCES = [
  'Call the shift lead.',
  'Yes.',
  'Loading starts at nine.',
  'Draw a mind map first.',
  'There is a daily limit on parcels.',
  '請聯絡倉庫主管。',
  '先核对库存，再联系客户。',
];
const CLASSES = [
  'title-input',
  'source-panel',
  'single-source-container',
  'source-title',
  'query-box-input',
  'submit-button',
  ...ANSWER_CLASSES,
];
const WAITING: Options['waiting'][] = [
  undefined,
  { html: 'Thoughts' },
  { html: 'Lähteitä luetaan' },
  { html: '正在查找…', finished: true },
  { html: '<div role="heading">Weighing it</div>The user asks about holds.', finished: true },
];

const UNREADABLE_WIRES = ['all', 'final', 'citations', 'foreign'];
const UNREADABLE_PAGES = ['classes gone', 'toolbar', 'studio'];
/** After these there is no answer to give. */
const FAULTS = [
  ...['never ends', 'cut', 'broken', 'moved and cut', 'closed early', 'refused'],
  ...['quota', 'could not respond', 'signed out', 'page differs'],
];

const between = (min, max) => fc.integer({ min, max });
const sometimes = (arbitrary, oneIn) =>
  fc.oneof({ arbitrary, weight: 1 }, { arbitrary: fc.constant(undefined), weight: oneIn - 1 });

const Run = fc.record({
  paragraphs: fc.array(
    fc.record({
      text: fc.constantFrom(...SENTENCES),
      cited: fc.boolean(),
      pause: between(0, 150),
      stall: sometimes(between(400, 1500), 5),
    }),
    { minLength: 1, maxLength: 4 },
  ),
  thinkingMs: between(0, 900),
  oldAnswers: between(0, 10),
  badWire: sometimes(fc.constantFrom(...UNREADABLE_WIRES), 3),
  badPage: sometimes(fc.constantFrom(...UNREADABLE_PAGES), 3),
  gone: fc.subarray(ANSWER_CLASSES, { minLength: 1 }),
  fault: sometimes(fc.constantFrom(...FAULTS), 4),
  /** The first attempt gives up as soon as it has sent the question. */
  crash: sometimes(fc.constant(true), 10),
  layout: fc.record({
    language: fc.constantFrom('en', 'zh-TW', 'zh-CN'),
    renamed: fc.subarray(CLASSES, { maxLength: 4 }),
    loadMs: sometimes(between(0, 1200), 3),
    waiting: fc.constantFrom(...WAITING),
    lagMs: sometimes(between(0, 1500), 4),
    noSpinner: fc.boolean(),
    historyMs: sometimes(between(0, 2500), 2),
    staysAtTop: fc.boolean(),
    noTooltips: sometimes(fc.constant(true), 8),
    foldAfter: sometimes(fc.constant(1), 4),
  }),
});

function replyOf({ paragraphs, thinkingMs, fault }) {
  const frames: Frame[] = [{ at: 0, text: 'I should check the sources.', reasoning: true }];
  const citations = [];
  let [at, text] = [thinkingMs, ''];
  for (const { text: sentence, cited, pause, stall = 0 } of paragraphs) {
    const number = citations.length + 1;
    if (cited) citations.push({ number, source: 'Holds.pdf', passage: `Passage ${number}.` });
    text += text && '\n\n';
    frames.push({ at, text: text + sentence.slice(0, 3) });
    at += pause + stall;
    text += sentence + (cited ? `[${number}]` : '');
    frames.push({ at, text });
    at += pause;
  }
  const unfinished = (end) => ({ frames: frames.slice(0, -1), citations, end });
  const reply = {
    'never ends': unfinished('stays open'),
    cut: unfinished('cut'),
    'moved and cut': unfinished('cut'),
    broken: unfinished('broken'),
    'closed early': unfinished(undefined),
    refused: unfinished({ refused: 8 }),
    quota: says('You have reached your daily limit.'),
    'could not respond': says('The system could not respond.'),
  }[fault] ?? { frames: [...frames, { at, text, final: true }], citations };
  return { reply, right: { answer: text, citations } };
}

/** The stand-in's options, and what a right result is: worked out here, with none of the driver's code. */
function stage(run) {
  const { fault, paragraphs } = run;
  // In these the page shows a wrong text as finished. Only the wire can tell, so it is left able to.
  const pageLies = ['cut', 'broken', 'moved and cut', 'closed early', 'refused', 'page differs'].includes(
    fault,
  );
  const badWire = fault === 'moved and cut' ? 'all' : pageLies ? undefined : run.badWire;
  const badPage = pageLies ? undefined : run.badPage;
  const { crash } = run;
  const { reply, right } = replyOf(run);
  const old = {
    question: QUESTION,
    ...says('An old answer.[1]', [{ source: 'Holds.pdf', passage: 'An old passage.' }]),
  };
  const swapped =
    fault === 'page differs'
      ? 'Not so.'
      : badPage === 'studio' && 'Audio Overview Video Overview Mind Map Flashcards';
  // After a crash the wire is the history, which has no final flag. The page then counts only beside it, or if no stream was heard.
  const isWireSound = !badWire || (crash && badWire === 'final');
  const isPageSound = !badPage && (!crash || isWireSound || badWire === 'foreign');
  const sound = [isPageSound && 'page', isWireSound && 'wire'].filter(Boolean);
  return {
    options: {
      ...run.layout,
      reply: () => reply,
      history: Array(run.oldAnswers).fill(old),
      wire: badWire,
      barWhenCut: pageLies,
      differs: swapped ? [paragraphs[0].text, swapped] : undefined,
      toolbarInText: badPage === 'toolbar',
      removed: badPage === 'classes gone' ? run.gone : [],
      signedOut: fault === 'signed out',
    },
    crash,
    right: fault ? undefined : right,
    kind: fault ? 'no answer to give' : `sound: ${sound.join(' and ') || 'neither'}`,
    mustAnswer: !fault && sound.length > 0,
  };
}

/** Every error is followed by a retry, as by Temporal or a caller, which must send nothing and get nothing wrong. */
async function attempt(tab, { crash, mustAnswer }) {
  const notes = journal<string>();
  const asks = (answer: number) =>
    ask({ ...tab, timings: { ...tab.timings, answer } }, NOTEBOOK, QUESTION, notes).catch((error) => ({
      code: error.code ?? error.message,
    }));
  const patience = mustAnswer ? 30_000 : 8000;
  const first = await asks(crash ? 0 : patience);
  if (!first.code) return first;
  const second = await asks(crash ? patience : 1500);
  return crash || !second.code ? { ...second, neededRetry: !crash } : first;
}

const bench = await startBench();
const queue = [...fc.sample(Run, { seed, numRuns: runs, unbiased: true }).entries()];
const totals = { runs, seed, wrong: 0, double_posts: 0, unanswered: 0, kinds: {}, errors: {} };

async function work() {
  for (let next = queue.shift(); next; next = queue.shift()) {
    const [index, run] = next;
    const staged = stage(run);
    const [result, posts] = await bench.on(staged.options, async (tab, { questions }) => [
      await attempt(tab, staged),
      questions.length,
    ]);
    const { code, answer, citations, neededRetry } = result;
    const given = {
      answer,
      citations: citations?.map(({ number, source, passage }) => ({ number, source, passage })),
    };
    const failings = {
      wrong: !code && !isDeepStrictEqual(given, staged.right),
      double_posts: posts > 1,
      unanswered: staged.mustAnswer && Boolean(code || neededRetry),
    };
    for (const [name, happened] of Object.entries(failings)) totals[name] += Number(happened);
    const { runs = 0, answered = 0 } = totals.kinds[staged.kind] ?? {};
    totals.kinds[staged.kind] = { runs: runs + 1, answered: answered + Number(!code) };
    if (code) totals.errors[code] = (totals.errors[code] ?? 0) + 1;
    if (Object.values(failings).includes(true))
      console.error(JSON.stringify({ index, failings, result, run }));
  }
}

await Promise.all(Array.from({ length: AT_ONCE }, work)).finally(bench.close);
console.log(JSON.stringify(totals));
process.exitCode = totals.wrong + totals.double_posts + totals.unanswered === 0 ? 0 : 1;
