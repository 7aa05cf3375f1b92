import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadSelectors } from '../../src/notebook/driver/selectors.js';
import {
  decodeAdded,
  decodeAnswer,
  decodeList,
  decodeNotebook,
} from '../../src/notebook/driver/wire/decode.js';
import { hearAnswer, hearKeptAnswer, hearList, hearNotebook } from '../../src/notebook/driver/wire/hear.js';
import {
  askRequest,
  carrying,
  framePayload,
  GUARD,
  historyPayload,
  idOf,
  line,
  move,
  notebookRow,
  refusing,
  sourceRow,
  whole,
} from './replies.js';

const selectors = loadSelectors();
const callOf = (body, more = {}) => ({ names: [], request: '', status: 200, body, state: 'ended', ...more });
const hearing = (...calls) => ({ selectors, wire: { calls: () => calls } });

describe('a stream', () => {
  const TEXT = '先问**主管** [1]。';
  const CITED = [{ source_id: idOf(1), passage: 'The shift lead\nreleases holds.' }];
  const frame = (text, more = {}, moved = undefined) =>
    carrying(null, move(framePayload({ text, ...more }, CITED), 'frame', moved));
  const [THOUGHT, DRAFT, FINAL] = [
    frame('I should look.', { reasoning: true }),
    frame(TEXT),
    frame(TEXT, { final: true }),
  ];
  const heard = (body, more = {}, layout = selectors) => decodeAnswer(callOf(body, more), layout);

  test('gives its final frame, with each passage whole and none of the reasoning', () => {
    expect(heard(whole(carrying(null, []), THOUGHT, DRAFT, FINAL, carrying(null, [])))).toEqual({
      is: 'read',
      value: { markdown: TEXT, citations: [{ number: 1, ...CITED[0] }] },
    });
  });

  test('that is cut at any byte before its final frame is whole gives no answer, though its text no longer changes', () => {
    const bytes = Buffer.from(GUARD + THOUGHT + DRAFT.repeat(3) + FINAL.trimEnd());
    const cuts = Array.from(bytes.keys(), (length) => heard(bytes.toString('utf8', 0, length)).is);
    expect(new Set(cuts)).toEqual(new Set(['cut']));
    expect(heard(bytes.toString(), { state: 'broken' }).is).toBe('read');
  });

  test.for([
    ['is still coming', GUARD + DRAFT, { is: 'open' }, { state: 'open' }],
    ['is closed with no final frame', whole(DRAFT), { is: 'cut' }],
    ['ends on reasoning', whole(frame('Hmm', { reasoning: true, final: true })), { is: 'cut' }],
    ['has moved and is cut too', GUARD + frame(TEXT, {}, 'all'), { is: 'cut' }],
    ['is of an unknown kind', '{"text":"Yes."}', { is: 'unreadable' }],
    ['is of an unknown kind and breaks', '{"text":"Ye', { is: 'cut' }, { state: 'broken' }],
    [
      'has its last frame in an unknown form',
      whole(DRAFT, line(['wrb.v2', null, '[]'])),
      { is: 'unreadable' },
    ],
    ['has a final frame with no text', whole(frame(' ', { final: true })), { is: 'unreadable' }],
    ['is refused half-way', whole(DRAFT, refusing(null, 8)), { is: 'refused', status: 8 }],
    ['fails', whole(line(['er', null, null, null, null, 500])), { is: 'refused', status: 500 }],
    ['is an error page', '<html>', { is: 'refused', status: 401 }, { status: 401 }],
    ['holds only bookkeeping', whole(), { is: 'refused', status: null }],
  ])('that %s gives no answer', ([, body, expected, more]) => expect(heard(body, more)).toEqual(expected));

  test.for([
    ['final', { frame_is_final: [8] }],
    ['citations', { frame_citations: [0, 4, 6] }],
  ])('whose %s moved is unreadable until a user names the new place', ([moved, positions]) => {
    const body = whole(frame(TEXT, {}, moved), frame(TEXT, { final: true }, moved));
    expect(heard(body)).toEqual({ is: 'unreadable' });
    expect(heard(body, {}, { ...selectors, positions: { ...selectors.positions, ...positions } })).toEqual(
      heard(whole(FINAL)),
    );
  });

  test('gives back any text unchanged', () => {
    const text = fc.string({ unit: 'grapheme' }).map((body) => `A\n12\n)]}'\u2028${body}`);
    fc.assert(
      fc.property(text, (sent) => heard(whole(frame(sent, { final: true }))).value.markdown === sent),
      { seed: 17 },
    );
  });

  test('belongs to the question that it asks, and not to those in its history', () => {
    const request = askRequest('Next? (ref b2)', [['First? (ref a1)', null, 1]]);
    const listener = hearing(callOf(whole(FINAL), { names: ['GenerateFreeFormStreamed'], request }));
    expect([hearAnswer(listener, 'a1').is, hearAnswer(listener, 'b2').is]).toEqual(['unheard', 'read']);
  });
});

describe("a chat's history", () => {
  const answered = (question, text) => ({ question, frame: framePayload({ text }) });
  const chat = () =>
    historyPayload([answered('Who? a1', 'Ann.'), { question: 'Who? b2' }, answered('Who? c3', 'Cy.')]);
  const kept = (body, reference) => hearKeptAnswer(hearing(callOf(body, { names: ['khqZz'] })), reference);

  test("gives each question its own answer, and never a neighbour's", () => {
    const heard = ['a1', 'b2', 'c3', 'd4'].map((reference) =>
      kept(whole(carrying('khqZz', chat())), reference),
    );
    expect(heard.map(({ is, value }) => value?.markdown ?? is)).toEqual([
      'Ann.',
      'missing',
      'Cy.',
      'missing',
    ]);
  });

  test('that has moved, or is refused, does not say that the answer is missing', () => {
    expect(kept(whole(carrying('khqZz', move(chat(), 'listing', 'all'))), 'a1').is).toBe('unreadable');
    expect(kept(whole(refusing('khqZz', 14)), 'a1').is).toBe('unreadable');
  });
});

describe('a listing', () => {
  const sources = [2, 1, 5, 3].map((state) => ({ id: idOf(state), title: `Source ${state}`, state }));
  const row = (more = {}) => notebookRow({ id: idOf(50), title: 'Playbook', sources, ...more });
  const opened = (payload) => decodeNotebook(callOf(whole(carrying('rLM1Ne', payload))), selectors);
  const listed = (payload) => decodeList(callOf(whole(carrying('wXbhsf', payload))), selectors);

  test("gives each source's id and state", () => {
    expect(opened([row()]).value.sources.map(({ source_id, state }) => [source_id, state])).toEqual([
      [idOf(2), 'ready'],
      [idOf(1), 'processing'],
      [idOf(5), 'processing'],
      [idOf(3), 'failed'],
    ]);
  });

  test('is empty only when it holds nothing, and not when its rows have moved', () => {
    expect([listed([]).value, opened([row({ sources: [] })]).value.sources]).toEqual([[], []]);
    expect(listed([null, [row()]]).is).toBe('unreadable');
    expect(opened([[...row({ sources: [] }), sources.map(sourceRow)]]).is).toBe('unreadable');
  });

  test('with one row that cannot be read is unreadable, and not shorter', () => {
    expect(listed([[row(), row({ id: 7 })]]).is).toBe('unreadable');
    expect(opened([row({ sources: [...sources, { ...sources[0], state: 9 }] })]).is).toBe('unreadable');
  });

  test("is not touched by another rpc's refusal in the same reply", () => {
    const body = whole(refusing('other', 7), carrying('other', []), carrying('wXbhsf', [[row()]]));
    expect(decodeList(callOf(body), selectors).value).toEqual([{ notebook_id: idOf(50), title: 'Playbook' }]);
  });

  test('may come in parts', () => {
    const part = (id) =>
      callOf(whole(carrying('wXbhsf', [[row({ id })]])), { names: ['wXbhsf'], request: id });
    expect(hearList(hearing(part(idOf(50)), part(idOf(51)))).value).toHaveLength(2);
  });

  test('of another notebook is not taken', () => {
    const call = callOf(whole(carrying('rLM1Ne', [row()])), { names: ['rLM1Ne'], request: idOf(51) });
    expect(hearNotebook(hearing(call), idOf(51)).is).toBe('unreadable');
  });
});

test('a file that is only registered has an id, and is not ready', () => {
  const body = whole(carrying('o4cbdc', [[sourceRow({ id: idOf(1), title: 'a.txt' })]]));
  expect(decodeAdded(callOf(body), selectors).value).toEqual({
    source_id: idOf(1),
    title: 'a.txt',
    state: 'processing',
  });
});
