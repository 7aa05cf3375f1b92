// The page as the only witness: here the wire's positions have all moved, so none of it can be read.
import { afterAll, describe, expect, test } from 'vitest';
import { addSource } from '../../src/notebook/driver/add-source.js';
import { ask } from '../../src/notebook/driver/ask.js';
import { checkHealth, getNotebook, listNotebooks } from '../../src/notebook/driver/read.js';
import { interrupt, journal, startBench } from './harness.js';
import { NOTEBOOK, type Options, OTHER_NOTEBOOK, says, withoutReference } from './stand-in.js';

const bench = await startBench();
afterAll(bench.close);

const on = (options: Options, work, timings = {}) => bench.on({ wire: 'all', ...options }, work, timings);
const PAGE_ALONE = expect.stringContaining('Only the page vouches');

const QUESTION = 'Who releases a hold?';
const CITED = [
  { source: 'Holds.pdf', passage: 'The shift lead releases holds.' },
  { source: 'Holds.pdf', passage: 'Reply within one day.' },
];
const NUMBERED = CITED.map((citation, index) => ({ number: index + 1, source_id: null, ...citation }));
const OLD = { question: QUESTION, ...says('Nobody.[1]', [{ source: 'Old.pdf', passage: 'Outdated.' }]) };
const RIGHT = 'The shift lead.';
const SLOW = { timeout: 90_000 };

const asks = (tab, question = QUESTION) => ask(tab, NOTEBOOK, question, journal());
const adds = (tab, source) => addSource(tab, NOTEBOOK, source, journal());
const fails = (work, code) => expect(work).rejects.toMatchObject({ code });
/** A reply that begins with `text`, and becomes the right answer after a while. */
const afterShowing =
  (text: string, ms = 1200) =>
  () => ({
    frames: [
      { at: 0, text },
      { at: ms, text: RIGHT, final: true },
    ],
  });
/** The page shows this until the right answer comes. With no call that the driver knows, only the page's rule holds it back. */
const waiting = (html: string, finished = false, ms = 1200): Options => ({
  wire: 'foreign',
  waiting: { html, finished },
  reply: () => says(RIGHT, [], ms),
});

describe.concurrent('an answer counts only when it is new and settled', SLOW, () => {
  test.for<[string, Options]>([
    ['streaming stalls for 3 s in the middle', { wire: 'foreign', reply: afterShowing('The shift', 3000) }],
    ['an old answer, with its finished bar, is on screen', { history: [OLD], ...waiting('') }],
    [
      'history with the same question loads late',
      { history: [OLD, OLD], historyMs: 1500, ...waiting('', false, 1800) },
    ],
    ['a placeholder already has the finished bar', waiting('Sifting through pages…', true)],
    ['the word "Thoughts" sits unchanged in its place', waiting('Thoughts')],
    [
      'reasoning sits there under a finished bar',
      waiting('<div role="heading">Weighing it</div>I should look.', true),
    ],
    ['a progress phrase comes in a language that no list has', waiting('Lähteitä luetaan')],
    [
      'the chat is virtualised, and the new exchange is off screen',
      { history: Array(10).fill(OLD), staysAtTop: true, reply: () => says(RIGHT) },
    ],
  ])('the right answer is given when %s', ([, options]) =>
    on(options, async (tab, standIn) => {
      expect(await asks(tab)).toMatchObject({ answer: RIGHT, citations: [], witnesses: ['page'] });
      expect(standIn.questions).toHaveLength(1);
    }),
  );

  test('the same question twice, with the same answer, is asked and answered twice', () =>
    on({}, async (tab, standIn) => {
      expect([(await asks(tab)).answer, (await asks(tab)).answer]).toEqual(['Yes.', 'Yes.']);
      expect(standIn.questions.map(withoutReference)).toEqual([QUESTION, QUESTION]);
    }));

  test('a long question of several lines is sent whole and at once, with no key pressed', () =>
    on({}, async (tab, standIn) => {
      const question = `First <b>line</b>\n\n  第二行\n${'Why? '.repeat(900)}`;
      await tab.page.addInitScript('addEventListener("keydown", () => { window.typed = true; })');
      await asks(tab, question);
      expect(standIn.questions.map(withoutReference)).toEqual([question]);
      expect(await tab.page.evaluate('window.typed')).toBeUndefined();
    }));

  test('an answer that was not heard to end is refused, though the reloaded page shows it as finished', () =>
    on(
      { keepsUnfinished: true, reply: () => ({ frames: [{ at: 0, text: 'Do ship' }], end: 'stays open' }) },
      async (tab) => {
        const notes = journal<string>();
        await interrupt(tab, notes, QUESTION);
        await fails(ask(tab, NOTEBOOK, QUESTION, notes), 'ANSWER_EXTRACTION_FAILED');
      },
    ));

  test('a question waits for an earlier answer, whose stop button is where the send button was', () =>
    on({ busyMs: 2500, announcement: true }, async (tab) => expect((await asks(tab)).answer).toBe('Yes.')));

  test('a question that the box cuts short is not sent', () =>
    on({ mostChars: 10 }, async (tab, standIn) => {
      await fails(asks(tab), 'TOO_LARGE');
      expect(standIn.questions).toEqual([]);
    }));

  test('an answer that is never marked as finished is an error, and a retry collects it without asking again', () =>
    on({ wire: 'foreign', history: [OLD], reply: afterShowing('The shift', 3000) }, async (tab, standIn) => {
      const notes = journal<string>();
      const hasty = { ...tab, timings: { ...tab.timings, answer: 500 } };
      await expect(ask(hasty, NOTEBOOK, QUESTION, notes)).rejects.toMatchObject({ retryable: true });
      expect((await ask(tab, NOTEBOOK, QUESTION, notes)).answer).toBe(RIGHT);
      expect(standIn.questions).toHaveLength(1);
    }));

  test('a retry whose question never arrived takes no older answer to the same words, and sends nothing', () =>
    on(
      { history: [OLD] },
      async (tab, standIn) => {
        await fails(ask(tab, NOTEBOOK, QUESTION, { ...journal(), earlier: 'abcdef0123' }), 'OUTCOME_UNKNOWN');
        expect(standIn.questions).toEqual([]);
      },
      { answer: 600 },
    ));
});

describe.concurrent('what is read is the answer and nothing else', SLOW, () => {
  test.for(['en', 'zh-TW', 'zh-CN'] as const)(
    'the %s interface gives Markdown with its own citations',
    (language) => {
      const markdown = '## 放行\n\n* Ask the **lead**[1]\n* Wait[2][1]\n\nThen:\n\n1. Call\n2. Ship';
      return on({ language, history: [OLD], reply: () => says(markdown, CITED) }, async (tab) => {
        expect(await asks(tab)).toMatchObject({
          answer: '## 放行\n\n-   Ask the **lead**[1]\n-   Wait[2][1]\n\nThen:\n\n1.  Call\n2.  Ship',
          citations: NUMBERED,
          matched: { answer_text: 'exact' },
          warnings: [PAGE_ALONE],
        });
      });
    },
  );

  test.for(['en', 'zh-TW', 'zh-CN'] as const)(
    'a broad selector that catches the %s toolbar returns no text',
    (language) =>
      on({ language, toolbarInText: true, reply: () => says(RIGHT) }, async (tab) => {
        const error = await asks(tab).catch((caught) => caught);
        expect(error).toMatchObject({
          code: 'ANSWER_EXTRACTION_FAILED',
          message: expect.stringContaining('2 labels'),
        });
        expect(JSON.stringify([error.message, error.extra])).not.toContain(RIGHT);
      }),
  );

  test('a renamed class leaves the broad selector, which the result and health both report', () =>
    on({ renamed: ['message-text-content'], reply: () => says(RIGHT) }, async (tab) => {
      expect(await asks(tab)).toMatchObject({
        answer: RIGHT,
        matched: { answer_text: 'broad', send: 'exact' },
      });
      const health = await checkHealth({ ...tab }, NOTEBOOK);
      expect(health).toMatchObject({
        healthy: true,
        warnings: [PAGE_ALONE, expect.stringContaining('"answer_text"')],
      });
    }));

  test('a true answer may mention a mind map, loading, and the words of a notice', () => {
    const text = 'The system could not respond while loading, so draw a mind map of the daily limit.';
    return on({ reply: () => says(text) }, async (tab) => expect((await asks(tab)).answer).toBe(text));
  });

  test('folded citations are unfolded, and a missing passage is null and not the name of the file', () => {
    const reply = () => says('A[1] B[2]', [CITED[0], { source: 'Stock.md', passage: null }]);
    return on({ foldAfter: 1, reply }, async (tab) => {
      expect(await asks(tab)).toMatchObject({
        answer: 'A[1] B[2]',
        citations: [NUMBERED[0], { number: 2, source: 'Stock.md', passage: null }],
        warnings: ['The page showed no passage for [2].', PAGE_ALONE],
      });
    });
  });

  test('without tooltips, passages come from the highlight in the source', () =>
    on({ noTooltips: true, reply: () => says('A[1] B[2]', CITED) }, async (tab) => {
      expect((await asks(tab)).citations).toEqual(NUMBERED);
    }));
});

describe.concurrent('each state of the page has its own code', SLOW, () => {
  const gets = (tab, id = NOTEBOOK) => getNotebook(tab, id);

  test('a slow page that shows "Untitled notebook" and no sources is waited for', () =>
    on({ loadMs: 1500, noSpinner: true }, async (tab) => {
      expect(await gets(tab)).toMatchObject({ title: 'Shipping playbook', source_count: 2 });
    }));

  test.for<[string, Options, string]>([
    ['that never loads', { loadMs: 1e6 }, 'NOTEBOOK_LOADING'],
    [
      'that loads under an announcement',
      { loadMs: 1e6, noSpinner: true, announcement: true },
      'NOTEBOOK_LOADING',
    ],
    [
      'of another layout',
      { page: '<h1>Welcome to a wholly new way to work with your notes</h1>' },
      'NOTEBOOK_LAYOUT_UNRECOGNISED',
    ],
  ])('a page %s is never an empty notebook', ([, options, code]) =>
    on(options, (tab) => fails(gets(tab), code), { load: 5000 }),
  );

  test('a truly empty notebook has no sources, takes no question, and takes a source through the dialog that it opens', () =>
    on({ sources: [] }, async (tab) => {
      expect(await gets(tab)).toMatchObject({ title: 'Shipping playbook', source_count: 0, sources: [] });
      await fails(asks(tab), 'NOTEBOOK_COULD_NOT_ANSWER');
      expect(await adds(tab, { kind: 'text', text: 'Rules' })).toMatchObject({
        title: 'Pasted text',
        source_count: 1,
      });
    }));

  test('signed out is an error, and health sees it although a cookie is there', () =>
    on({ signedOut: true }, async (tab, standIn) => {
      await tab.page.context().addCookies([{ name: 'SID', value: 'stale', url: standIn.url }]);
      await fails(asks(tab), 'NOTEBOOK_SIGNED_OUT');
      expect(await checkHealth(tab)).toMatchObject({
        healthy: false,
        problem: { code: 'NOTEBOOK_SIGNED_OUT' },
      });
    }));

  test("someone else's notebook is no access", () =>
    on({}, (tab) => fails(gets(tab, '00000000-0000-4000-8000-000000000000'), 'NOTEBOOK_NO_ACCESS')));

  test.for<[string, Options, string]>([
    [
      'a daily limit in the place of the answer',
      { reply: () => says('You have reached your daily chat limit. Come back later.') },
      'NOTEBOOK_QUOTA_REACHED',
    ],
    ['a daily limit on a banner', { banner: '你已達到每日對話次數上限。' }, 'NOTEBOOK_QUOTA_REACHED'],
    [
      'a failure with no finished bar',
      { wire: 'foreign', reply: () => ({ frames: [{ at: 0, text: 'The system could not respond.' }] }) },
      'NOTEBOOK_COULD_NOT_ANSWER',
    ],
  ])('%s is an error', ([, options, code]) => on(options, (tab) => fails(asks(tab), code)));

  test('a list that folds some notebooks away is not given as the whole', () =>
    on({ foldsList: true }, (tab) => fails(listNotebooks(tab), 'NOTEBOOK_LAYOUT_UNRECOGNISED'), {
      load: 5000,
    }));

  test('without its input, the title is read from the cover', () =>
    on({ removed: ['title-input'] }, async (tab) =>
      expect((await gets(tab)).title).toBe('Shipping playbook'),
    ));

  test('an account in list view is switched to the grid, and says so', () =>
    on({ listView: true }, async (tab) => {
      const { notebooks, warnings } = await listNotebooks(tab);
      expect(warnings).toEqual([expect.stringContaining('grid view'), PAGE_ALONE]);
      expect(notebooks).toEqual([
        { notebook_id: NOTEBOOK, title: 'Shipping playbook' },
        { notebook_id: OTHER_NOTEBOOK, title: 'Returns' },
      ]);
    }));
});

describe.concurrent('a source counts as added once its own notebook lists it', SLOW, () => {
  test('a slow URL is waited for, past a hidden dialog and a button that first opens only the panel', () =>
    on({ sourceMs: 2000, deadPresses: 1, announcement: true, language: 'zh-TW' }, async (tab, standIn) => {
      const url = 'https://example.com/policy';
      expect(await adds(tab, { kind: 'url', url })).toMatchObject({ title: 'A web page', source_count: 3 });
      expect(standIn.added).toEqual([{ title: 'A web page', content: url }]);
    }));

  test('a file is uploaded, even beside one of the same name', () =>
    on({ language: 'zh-CN' }, async (tab, standIn) => {
      const file = { kind: 'file', name: 'Stock.md', base64: Buffer.from('库存').toString('base64') };
      expect(await adds(tab, file)).toMatchObject({ title: 'Stock.md', source_count: 3 });
      expect(standIn.added).toEqual([{ title: 'Stock.md', content: '库存' }]);
    }));

  test.for<[string, Options, string]>([
    ['lands in another notebook', { strayTo: OTHER_NOTEBOOK }, OTHER_NOTEBOOK],
    ['NotebookLM cannot read', { sourceFails: true }, 'could not read'],
  ])('text that %s is no success', ([, options, detail]) =>
    on(options, (tab) => expect(adds(tab, { kind: 'text', text: 'Rules' })).rejects.toThrow(detail)),
  );
});
