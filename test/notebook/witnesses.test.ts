import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { unfinished } from '../../src/notebook/driver/answer-state.js';
import { extractionFailed, failed, pending, quotaReached } from '../../src/notebook/driver/page-state.js';
import { isSameText } from '../../src/notebook/driver/same-text.js';
import { loadSelectors } from '../../src/notebook/driver/selectors.js';
import { weighAnswer } from '../../src/notebook/driver/witnesses.js';
import { Answer, markedNumbers, Notebook, StoredNote } from '../../src/notebook/schemas.js';

const selectors = loadSelectors();

describe('the same text', () => {
  const citations = [1, 2, 3].map((number) => ({ number }));
  const same = (markdown, html) => isSameText({ markdown, citations }, html);

  test.for([
    [
      '## Holds\n\n*   Ask the **lead** [1, 2].',
      '<div>Holds</div><ul><li>Ask the <b>lead</b><cite>1</cite>.</li></ul>',
    ],
    ['1. Call\n2. Wait [1-3]', '<div>1. Call</div><div>2. Wait</div>'],
    ['请**联系主管：**然后等待[1]。', '请<b>联系主管：</b>然后等待。'],
    [
      '| Zone | Fee |\n|---|---|\n| A | ~~9~~ 7 |',
      '<table><tr><th>Zone</th><th>Fee</th></tr><tr><td>A</td><td><s>9</s> 7</td></tr></table>',
    ],
    [
      'See [the policy](https://example.com) & use <order id>',
      'See <a>the policy</a> &amp; use &lt;order id&gt;',
    ],
    ['```js\nrows[1] < 2\n```', '<pre><code>rows[1] &lt; 2</code></pre>'],
    ['So $a_1 \\times b$', 'So <code>a_1 \\times b</code>'],
  ])('may be written %j', ([markdown, html]) => expect(same(markdown, html)).toBe(true));

  test.for([
    ['Refund 1.5%', 'Refund 15%'],
    ['It is -5', 'It is 5'],
    ['In [202]', 'In [203]'],
    ['Do ship. Not today.', 'Do ship.'],
    ['Ask.', 'I should look. Ask.'],
  ])('is not %j and %j', ([markdown, html]) => expect(same(markdown, html)).toBe(false));

  test('has every letter and digit', () => {
    const words = fc.stringMatching(/^[a-z0-9库存]{2,30}$/);
    fc.assert(
      fc.property(words, fc.nat(), (text, place) => {
        const shorter = [...text].toSpliced(place % text.length, 1).join('');
        return same(`**${text}** [1]`, text) && !same(`**${text}** [1]`, shorter);
      }),
      { seed: 17 },
    );
  });
});

test('marks name single numbers, lists and ranges, but not years or code', () => {
  expect(markedNumbers('a [1] b [2, 4-6] c [1] in [2024] `rows[9]`')).toEqual([1, 2, 4, 5, 6]);
});

describe('an answer', () => {
  const final = (markdown) => ({ is: 'read', value: { markdown, citations: [] } });
  const WIRES = {
    final: final('Yes.'),
    'a notice': final('Daily limit reached.'),
    empty: { is: 'refused', status: null },
    ...Object.fromEntries(['open', 'cut', 'unreadable'].map((is) => [is, { is }])),
  };
  const finished = (html) => ({ page: { is: 'ready', value: { html } }, shown: { html } });
  const PAGES = {
    same: finished('Yes.'),
    other: finished('No.'),
    'same with no bar': { page: pending(unfinished()), shown: { html: 'Yes.' } },
    behind: { page: pending(unfinished()), shown: { html: 'Ye' } },
    polluted: { page: failed(extractionFailed('toolbar')), shown: { html: 'Yes. Good response' } },
    quota: { page: failed(quotaReached()) },
  };
  const weighed = (wire, page, isStill) => {
    const state = weighAnswer({ wire: WIRES[wire], ...PAGES[page], isStill }, selectors);
    return state.is === 'ready'
      ? state.value.witnesses.join('+')
      : state.is === 'failed'
        ? state.error.code
        : 'waits';
  };

  test.for([
    ['final', 'same', 'page+wire', 'page+wire'],
    ['final', 'same with no bar', 'page+wire', 'page+wire'],
    ['final', 'other', 'waits', 'ANSWER_EXTRACTION_FAILED'],
    ['final', 'quota', 'waits', 'ANSWER_EXTRACTION_FAILED'],
    ['final', 'behind', 'waits', 'wire'],
    ['final', 'polluted', 'waits', 'wire'],
    ['a notice', 'behind', 'NOTEBOOK_QUOTA_REACHED', 'NOTEBOOK_QUOTA_REACHED'],
    ['open', 'same', 'waits', 'waits'],
    ['cut', 'same', 'ANSWER_EXTRACTION_FAILED', 'ANSWER_EXTRACTION_FAILED'],
    ['empty', 'same', 'NOTEBOOK_COULD_NOT_ANSWER', 'NOTEBOOK_COULD_NOT_ANSWER'],
    ['empty', 'quota', 'NOTEBOOK_QUOTA_REACHED', 'NOTEBOOK_QUOTA_REACHED'],
    ['unreadable', 'same', 'page', 'page'],
    ['unreadable', 'same with no bar', 'waits', 'waits'],
  ])(
    'with the wire %s and the page %s: %s at first, and %s once nothing changes',
    ([wire, page, ...expected]) => {
      expect([weighed(wire, page, false), weighed(wire, page, true)]).toEqual(expected);
    },
  );
});

test('what 0.1.0 stored is read as the word of the page alone', () => {
  const reading = { matched: {}, warnings: [] };
  const citations = [{ number: 1, source: 'A', passage: null }];
  const sources = [{ title: 'A', state: 'ready' }];
  expect(Answer.parse({ answer: 'Yes[1]', citations, ...reading })).toMatchObject({
    witnesses: ['page'],
    citations: [{ source_id: null }],
  });
  expect(
    Notebook.parse({ notebook_id: 'n', title: 'N', source_count: 1, sources, ...reading }).sources,
  ).toEqual([{ source_id: null, ...sources[0] }]);
  expect(['3f9a', ['A'], null].map((note) => StoredNote.parse(note).sent)).toEqual([
    '3f9a',
    ['A'],
    undefined,
  ]);
});
