// Both witnesses, in real Chromium.
import { afterAll, describe, expect, test } from 'vitest';
import { addSource } from '../../src/notebook/driver/add-source.js';
import { ask } from '../../src/notebook/driver/ask.js';
import { probe } from '../../src/notebook/driver/probe.js';
import { getNotebook, listNotebooks } from '../../src/notebook/driver/read.js';
import { ANSWER_CLASSES, interrupt, journal, startBench } from './harness.js';
import { idOf } from './replies.js';
import { NOTEBOOK, type Options, OTHER_NOTEBOOK, says } from './stand-in.js';

const { on, close } = await startBench();
afterAll(close);

const TEXT = '*   先问**主管** [1, 2].';
const CITED = [
  { source: 'Holds.pdf', passage: '主管可以放行。\nReply within one day.' },
  { source: 'Stock.md', passage: 'Count first.' },
];
const ANSWER = {
  answer: TEXT,
  citations: CITED.map((cited, index) => ({ number: index + 1, source_id: idOf(index + 1), ...cited })),
};
const BOTH = { witnesses: ['page', 'wire'], warnings: [] };
const WIRE_ALONE = {
  witnesses: ['wire'],
  warnings: [expect.stringContaining('the page itself could not be read')],
};
const DRAFT = [
  { at: 0, text: 'I should look.', reasoning: true },
  { at: 50, text: 'Do ship' },
];
/** For a test in which the page never catches up. */
const IMPATIENT = { optional: 700 };

const reply =
  (more = {}) =>
  () => ({ frames: [...DRAFT, { at: 100, text: TEXT, final: true }], citations: CITED, ...more });
const asks = (tab, notes = journal()) => ask(tab, NOTEBOOK, 'Who?', notes);
const adds = (tab, notes = journal(), text = 'Rules') =>
  addSource(tab, NOTEBOOK, { kind: 'text', text }, notes);
const fails = (work, code) => expect(work).rejects.toMatchObject({ code });

describe.concurrent('with the wire', { timeout: 90_000 }, () => {
  test("an answer is the wire's Markdown, once a lagging page shows it too, and every call was the page's own", () =>
    on(
      { reply: reply({ end: 'stays open' }), lagMs: 400 },
      async (tab, { byPage }) => {
        expect(await asks(tab)).toMatchObject({ ...ANSWER, ...BOTH });
        expect(new Set(byPage)).toEqual(new Set([true]));
      },
      { optional: 20_000 },
    ));

  test('an answer needs none of its selectors, and says so', () =>
    on(
      { reply: reply(), removed: ANSWER_CLASSES },
      async (tab) => expect(await asks(tab)).toMatchObject({ ...ANSWER, ...WIRE_ALONE }),
      IMPATIENT,
    ));

  test.for<[string, Options, string]>([
    ['a page that differs', { reply: reply(), differs: ['主管', '客户'] }, 'ANSWER_EXTRACTION_FAILED'],
    [
      'a broken stream under a finished bar',
      { reply: reply({ frames: DRAFT, end: 'broken' }), barWhenCut: true },
      'ANSWER_EXTRACTION_FAILED',
    ],
    [
      'a refusal in an unknown language',
      { reply: reply({ frames: [], end: { refused: 8 } }) },
      'NOTEBOOK_QUOTA_REACHED',
    ],
    ['a question that is too long', { reply: reply({ frames: [], end: { refused: 3 } }) }, 'TOO_LARGE'],
  ])('%s is an error, also for a retry, which cannot hear the stream', ([, options, code]) =>
    on(options, async (tab, { questions }) => {
      const notes = journal();
      await fails(asks(tab, notes), code);
      await fails(asks(tab, notes), code);
      expect(questions).toHaveLength(1);
    }),
  );

  test("after a crash the chat's history is the second witness, once the answer is in it", () =>
    on(
      {
        history: [{ question: 'Who?', ...says('Nobody.') }],
        reply: reply({ frames: [...DRAFT, { at: 3000, text: TEXT, final: true }] }),
      },
      async (tab, { options, questions }) => {
        const notes = journal();
        await interrupt(tab, notes, 'Who?');
        expect(await asks(tab, notes)).toMatchObject({
          ...ANSWER,
          witnesses: ['page', 'wire'],
          warnings: [expect.stringContaining("from the chat's history")],
        });
        options.differs = ['主管', '客户'];
        await fails(asks(tab, notes), 'ANSWER_EXTRACTION_FAILED');
        expect(questions).toHaveLength(1);
      },
      IMPATIENT,
    ));

  test("the list holds the account's notebooks, and not Google's featured ones", () =>
    on({}, async (tab) =>
      expect(await listNotebooks(tab)).toMatchObject({ notebooks: { length: 2 }, ...BOTH }),
    ));

  test('an account in list view is listed and left in it', () =>
    on(
      { listView: true, loadMs: 900 },
      async (tab) => {
        const list = await listNotebooks(tab);
        expect(list).toMatchObject({
          notebooks: [{ notebook_id: NOTEBOOK }, { notebook_id: OTHER_NOTEBOOK }],
          ...WIRE_ALONE,
        });
        expect(await tab.page.evaluate('window.switchedView')).toBeUndefined();
      },
      IMPATIENT,
    ));

  test('a page that lists other titles than it was sent is an error', () =>
    on(
      { differs: ['s', 'z'] },
      async (tab) => {
        await fails(listNotebooks(tab), 'NOTEBOOK_LAYOUT_UNRECOGNISED');
        await fails(getNotebook(tab, NOTEBOOK), 'NOTEBOOK_LAYOUT_UNRECOGNISED');
      },
      IMPATIENT,
    ));

  test('a refused list is no empty list, and a refused notebook has its code', () =>
    on({ refuses: { list: 16, notebook: 7 } }, async (tab, { options }) => {
      await fails(listNotebooks(tab), 'NOTEBOOK_SIGNED_OUT');
      await fails(getNotebook(tab, NOTEBOOK), 'NOTEBOOK_NO_ACCESS');
      options.refuses.notebook = 14;
      await fails(getNotebook(tab, NOTEBOOK), 'UNAVAILABLE');
    }));

  test("the longest text is told by its id from a person's of the same title, also by a retry", () =>
    on({ personAdds: 'Pasted text', sourceMs: 800 }, async (tab, { added }) => {
      const notes = journal();
      const ours = { source_id: idOf(4), title: 'Pasted text', source_count: 4, ...BOTH };
      expect(await adds(tab, notes, '库'.repeat(500_000))).toMatchObject(ours);
      expect(await adds(tab, notes)).toMatchObject(ours);
      expect(added).toHaveLength(1);
    }));

  test('a file is confirmed by its id, once it has been uploaded and processed', () =>
    on({ sourceMs: 600 }, async (tab, { added }) => {
      const file = { kind: 'file', name: 'Stock.md', base64: btoa('Count') };
      expect(await addSource(tab, NOTEBOOK, file, journal())).toMatchObject({ source_id: idOf(4), ...BOTH });
      expect(added).toEqual([{ title: 'Stock.md', content: 'Count' }]);
    }));

  test("a source is waited for, though a person's of the same title is ready long before it shows", () =>
    on({ personAdds: 'Pasted text', sourceMs: 4000 }, async (tab) =>
      expect(await adds(tab)).toMatchObject({ source_id: idOf(4), ...BOTH }),
    ));

  test("a source that is lost while a person's arrives is no success", () =>
    on({ sourceLost: true, personAdds: 'Pasted text' }, (tab) => fails(adds(tab), 'SOURCE_NOT_CONFIRMED'), {
      source: 2000,
    }));

  test('a source that is refused is no success', () =>
    on({ refuses: { add: 3 } }, (tab) => fails(adds(tab), 'UPSTREAM_REFUSED')));

  test('a probe names each match, sends nothing, and keeps no word of the account', () =>
    on(
      { history: [{ question: 'Who?', ...says(TEXT, CITED) }], renamed: ['source-title'] },
      async (tab, standIn) => {
        await tab.page.context().addCookies([{ name: 'SID', value: 'biscuit', url: standIn.url }]);
        const bundle = await probe(tab, undefined);
        expect(new Set(Object.values(bundle.steps))).toEqual(new Set(['ok']));
        expect(bundle).toMatchObject({
          elements: { source_title: 'broad', tooltip_passage: 'exact', text_box: 'exact', thinking: null },
          decoders: { list: 'read', notebook: 'read', history: 'read', answer: 'not_tried' },
          replies: { rLM1Ne: { shapes: [[expect.arrayContaining(['string'])]] } },
          classes: expect.arrayContaining(['span.source-title-v2']),
        });
        expect(JSON.stringify(bundle)).not.toMatch(/Shipping|Returns|Holds|Who|主管|biscuit|secret|\d{4}/);
        expect([standIn.questions, standIn.added]).toEqual([[], []]);
      },
    ));
});
