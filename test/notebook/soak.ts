// Seeded runs with random streaming and layouts: `npm run soak:notebook -- [runs] [seed]`.
// It fails on any wrong text, or if fewer than 95% of the runs that can be answered are.
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { ask } from '../../src/notebook/driver/ask.js';
import { journal, startBench } from './harness.js';
import { type Frame, NOTEBOOK, says } from './stand-in.js';

const [runs = 200, seed = 2026] = process.argv.slice(2).map(Number);
const AT_ONCE = 4;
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
  'chat-message-pair',
  'from-user-container',
  'to-user-container',
  'message-text-content',
  'message-actions',
  'citation-marker',
];
const PRELUDES: Partial<Frame>[] = [
  {},
  { html: 'Thoughts' },
  { html: 'Lähteitä luetaan' },
  { html: '正在查找…', finished: true },
  { reasoning: '<thinking-chain-view>I should check the sources.</thinking-chain-view>' },
  { reasoning: '<div role="heading">Weighing it</div>', html: 'The user asks about holds.', finished: true },
];
const FAULTS = ['never ends', 'quota', 'could not respond', 'toolbar', 'studio', 'signed out', 'class gone'];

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
  prelude: fc.constantFrom(...PRELUDES),
  preludeMs: between(0, 900),
  oldAnswers: between(0, 10),
  fault: sometimes(fc.constantFrom(...FAULTS), 5),
  gone: fc.constantFrom(...CLASSES),
  layout: fc.record({
    language: fc.constantFrom('en', 'zh-TW', 'zh-CN'),
    renamed: fc.subarray(CLASSES, { maxLength: 4 }),
    loadMs: sometimes(between(0, 1200), 3),
    noSpinner: fc.boolean(),
    historyMs: sometimes(between(0, 2500), 2),
    staysAtTop: fc.boolean(),
    noTooltips: sometimes(fc.constant(true), 8),
    foldAfter: sometimes(fc.constant(1), 4),
  }),
});

/** The stand-in's options, and what a right result is: worked out here, with none of the driver's code. */
function stage({ paragraphs, prelude, preludeMs, oldAnswers, fault, gone, layout }) {
  const frames: Frame[] = [{ at: 0, html: '', ...prelude }];
  const citations = [];
  const lines = [];
  let [at, html] = [preludeMs, ''];
  for (const { text, cited, pause, stall = 0 } of paragraphs) {
    const number = citations.length + 1;
    if (cited) citations.push({ number, source: 'Holds.pdf', passage: `Passage ${number}.` });
    frames.push({ at, html: `${html}<p>${text.slice(0, 3)}</p>` });
    at += pause + stall;
    html += `<p>${text}${cited ? `{${number}}` : ''}</p>`;
    frames.push({ at, html });
    at += pause;
    lines.push(text + (cited ? `[${number}]` : ''));
  }
  if (fault !== 'never ends') frames.push({ at, html, finished: true });
  const reply = {
    quota: says('You have reached your daily limit.'),
    'could not respond': says('The system could not respond.'),
    studio: says('Audio Overview Video Overview Mind Map Flashcards'),
  }[fault] ?? { frames, citations };
  const old = {
    question: QUESTION,
    ...says('An old answer.{1}', [{ source: 'Holds.pdf', passage: 'An old passage.' }]),
  };
  return {
    options: {
      ...layout,
      reply: () => reply,
      history: Array(oldAnswers).fill(old),
      toolbarInText: fault === 'toolbar',
      signedOut: fault === 'signed out',
      removed: fault === 'class gone' ? [gone] : [],
    },
    // With a class gone, the right answer and an error are both fine.
    right: fault && fault !== 'class gone' ? undefined : { answer: lines.join('\n\n'), citations },
  };
}

const bench = await startBench();
const queue = [...fc.sample(Run, { seed, numRuns: runs, unbiased: true }).entries()];
const totals = { runs, seed, answerable: 0, answered: 0, wrong: 0, errors: {} };

async function work() {
  for (let next = queue.shift(); next; next = queue.shift()) {
    const [index, run] = next;
    const { options, right } = stage(run);
    const result = await bench.on(
      options,
      (tab, { questions }) =>
        ask(tab, NOTEBOOK, QUESTION, journal()).then(
          ({ answer, citations }) => ({
            isRight: questions.length === 1 && isDeepStrictEqual({ answer, citations }, right),
            answer,
            citations,
          }),
          (error) => ({ code: error.code ?? error.message }),
        ),
      run.fault ? { load: 6000, answer: 8000 } : {},
    );
    if (!run.fault) totals.answerable++;
    if (!run.fault && result.isRight) totals.answered++;
    if (result.isRight === false) totals.wrong++;
    if (result.code) totals.errors[result.code] = (totals.errors[result.code] ?? 0) + 1;
    if (result.isRight === false || (!run.fault && result.code))
      console.error(JSON.stringify({ index, result, run }));
  }
}

await Promise.all(Array.from({ length: AT_ONCE }, work)).finally(bench.close);
console.log(JSON.stringify(totals));
process.exitCode = totals.wrong === 0 && totals.answered >= 0.95 * totals.answerable ? 0 : 1;
