import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { arrival } from '../../src/notebook/driver/add-source.js';
import { answerState, detectPollution, REFUSAL_SNAPSHOTS } from '../../src/notebook/driver/answer-state.js';
import { toMarkdown } from '../../src/notebook/driver/markdown.js';
import { listState, notebookState } from '../../src/notebook/driver/page-state.js';
import { loadSelectors } from '../../src/notebook/driver/selectors.js';
import { NOTEBOOK } from './stand-in.js';

const selectors = loadSelectors();
const outcome = (state) => (state.is === 'ready' ? 'ready' : `${state.is} ${state.error.code}`);

describe('a settled answer', () => {
  const view = (text, { citations = [], wrongNode = false, ...rest } = {}) => ({
    finished: true,
    thinking: false,
    content: { html: text, text, citations, wrongNode },
    wholeText: text,
    ...rest,
  });
  const judged = (text, changes = {}, checks = 3) =>
    outcome(answerState([view(text, changes)], checks, selectors));

  test('is never one that is unfinished or still thinking, however long it stays the same', () => {
    const unsettled = fc.constantFrom({ finished: false }, { thinking: true }, { wrongNode: true });
    fc.assert(
      fc.property(
        fc.string(),
        unsettled,
        fc.nat(),
        (text, changes, checks) => judged(text, changes, checks) !== 'ready',
      ),
      { seed: 4 },
    );
  });

  test.for([
    ['Thoughts', 'pending ANSWER_TIMEOUT'],
    ['正在查找相关信息…', 'pending ANSWER_TIMEOUT'],
    ['', 'pending ANSWER_TIMEOUT'],
    ['Loading starts at dock 4.', 'ready'],
    ['The system was unable to answer.', 'failed NOTEBOOK_COULD_NOT_ANSWER'],
    ['系统无法回答。', 'failed NOTEBOOK_COULD_NOT_ANSWER'],
    ['您已达到每日对话次数上限，请稍后再来。', 'failed NOTEBOOK_QUOTA_REACHED'],
    ['You have reached your daily limit when 50 parcels are out.', 'ready'],
  ])('%j is %s', ([text, expected]) => expect(judged(text)).toBe(expected));

  test('may quote a notice, if it cites a source', () => {
    expect(judged('Daily limit reached.', { citations: [{ number: 1, source: 'Errors.md' }] })).toBe('ready');
  });

  test('may begin like a notice while it streams', () => {
    const begun = (checks) => judged('The system could not respond', { finished: false }, checks);
    expect([begun(3), begun(REFUSAL_SNAPSHOTS)]).toEqual([
      'pending ANSWER_TIMEOUT',
      'failed NOTEBOOK_COULD_NOT_ANSWER',
    ]);
  });
});

describe('pollution', () => {
  const { labels } = selectors;

  test('is any two control labels or any four feature names, and no fewer', () => {
    const some = (list) => fc.shuffledSubarray(list, { maxLength: 5 });
    fc.assert(
      fc.property(some(labels.controls), some(labels.features), (controls, features) => {
        const found = detectPollution(
          `Ship it. ${[...controls, ...features].join('\n').toUpperCase()}`,
          labels,
        );
        return (found !== undefined) === (controls.length >= 2 || features.length >= 4);
      }),
      { seed: 4, numRuns: 1000 },
    );
  });

  test.for([
    'AI 簡報AI 學習卡AI 互動式測驗AI 資訊圖表',
    '音频概览思维导图闪卡测验',
    'SlidesFlashcardsMind mapAudio Overview',
  ])('is seen in %s', (text) => expect(detectPollution(text, labels)).toContain('4 of'));

  test('is not one feature named many times', () => {
    expect(detectPollution('A mind map. '.repeat(9), labels)).toBeUndefined();
  });
});

describe('the state of a page', () => {
  const site = { baseUrl: 'https://notebooklm.google.com', selectors };
  const address = `https://notebooklm.google.com/notebook/${NOTEBOOK}`;
  const row = { title: 'Holds.pdf', state: 'ready' };
  const page = {
    ...{ url: address, busy: false, bareText: '', banners: [], tiles: [], title: 'Playbook' },
    ...{ sources: [row], panelText: '', statedSourceCount: 0, dialogOpen: false },
  };

  test.for([
    [{ url: `https://notebook.google.com/notebook/${NOTEBOOK}` }, 'ready'],
    [{ url: `${address}?from=accounts.google.com` }, 'ready'],
    [{ url: `https://accounts.google.com/signin?continue=${address}` }, 'failed NOTEBOOK_SIGNED_OUT'],
    [{ url: `https://example.com/notebook/${NOTEBOOK}` }, 'pending NOTEBOOK_LAYOUT_UNRECOGNISED'],
    [{ url: 'https://notebooklm.google.com/' }, 'failed NOTEBOOK_NO_ACCESS'],
    [{ title: 'Untitled notebook', sources: [] }, 'pending NOTEBOOK_LOADING'],
    [{ sources: [], dialogOpen: true, busy: true }, 'pending NOTEBOOK_LOADING'],
    [{ title: null, sources: null }, 'pending NOTEBOOK_LOADING'],
    [{ statedSourceCount: 7 }, 'pending NOTEBOOK_LOADING'],
    [{ sources: [{ ...row, title: '' }] }, 'pending NOTEBOOK_LAYOUT_UNRECOGNISED'],
    [{ sources: [], panelText: 'Saved sources will appear here' }, 'ready'],
  ])('with %j is %s', ([changes, expected]) => {
    expect(outcome(notebookState({ ...page, ...changes }, NOTEBOOK, site))).toBe(expected);
  });

  test('shows no notebooks only when it says so', () => {
    const listed = (bareText) => outcome(listState({ ...page, bareText }, site));
    expect(listed('My notebooks: Shipping playbook, Returns')).toBe('pending NOTEBOOK_LAYOUT_UNRECOGNISED');
    expect(listed('Create your first notebook')).toBe('ready');
  });
});

test.for([
  [['A', 'A'], 'ready'],
  [['A'], 'pending SOURCE_NOT_CONFIRMED'],
  [['A renamed'], 'pending SOURCE_NOT_CONFIRMED'],
  [['A', 'B', 'C'], 'pending SOURCE_NOT_CONFIRMED'],
])('a text added beside A, with %j listed, is %s', ([titles, expected]) => {
  const rows = titles.map((title) => ({ title, state: 'ready' }));
  expect(outcome(arrival({ before: ['A'], source: { kind: 'text', text: 'Rules' } }, rows))).toBe(expected);
});

test('Markdown keeps tables and marks that change a meaning, and text stays text', () => {
  const table =
    '<table><tr><th>Zone</th><th>Fee</th></tr><tr><td>a|b</td><td><s>9</s> 7<cite>1</cite></td></tr></table>';
  expect(toMarkdown(`<p>&lt;b&gt; 10<sup>2</sup> [3]</p>${table}`)).toBe(
    '\\<b> 10<sup>2</sup> \\[3\\]\n\n| Zone | Fee |\n| --- | --- |\n| a\\|b | ~~9~~ 7[1] |',
  );
});

test("a user's file replaces the entries that it names, and a wrong one is an error that names it", () => {
  const folder = mkdtempSync(join(tmpdir(), 'selectors-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const load = (yaml) => {
    writeFileSync(join(folder, 'mine.yaml'), yaml);
    return loadSelectors(join(folder, 'mine.yaml'));
  };
  expect(load('elements: { title: { exact: [h1] } }').elements).toEqual({
    ...selectors.elements,
    title: { exact: [{ css: 'h1' }], broad: [] },
  });
  expect(load('positions: { frame_is_final: [8] }').positions).toEqual({
    ...selectors.positions,
    frame_is_final: [8],
  });
  expect(() => load('positions: { frame_text: [-1] }')).toThrow('frame_text');
  expect(() => load('elements: { titel: { exact: [h1] } }')).toThrow('titel');
  expect(() => load('phrases: { quota: ["("] }')).toThrow('regular expression');
});
