// Builds replies in the shape of those recorded from NotebookLM, with none of the driver's code or positions.

export const GUARD = ")]}'\n\n";

/** The length is a little off, as it is in real replies. */
export function line(...entries: unknown[]) {
  const json = JSON.stringify(entries);
  return `${json.length + 2}\n${json}\n`;
}

export const CLOSING = line(['di', 319], ['af.httprm', 319, '-458090', 10]) + line(['e', 4, null, null, 354]);

export const carrying = (rpc: string | null, payload: unknown) =>
  line(['wrb.fr', rpc, JSON.stringify(payload)]);

export const refusing = (rpc: string | null, status: number) =>
  line(['wrb.fr', rpc, null, null, null, [status, null, [['type.googleapis.com/UserDisplayableError', []]]]]);

export const whole = (...lines: string[]) => GUARD + lines.join('') + CLOSING;

export const idOf = (number: number) => `5005ce00-0000-4000-8000-${String(number).padStart(12, '0')}`;

/** A file that has only been registered has no state. */
export const sourceRow = ({ id, title, state }: { id: string; title: string; state?: number }) => [
  [id],
  title,
  [null, 9, [1768312223, 690769000]],
  ...(state ? [[null, state]] : []),
];

export const notebookRow = ({ id, title, sources }) => [
  title,
  sources.length > 0 ? sources.map(sourceRow) : null,
  id,
  '📘',
  null,
  [1, false, true, null, null, [1768311605, 661578000]],
];

/** A line of the passage is a block, and each half of the line is a run of text. */
function citationRow({ source_id, passage }, index: number) {
  const block = (text: string) => [
    0,
    9,
    [
      [
        [0, 4, [text.slice(0, 4), [true]]],
        [4, 9, [text.slice(4)]],
      ],
      [null, 1],
    ],
  ];
  const blocks = passage === null ? null : [passage.split('\n').map(block)];
  const chunk = [idOf(900 + index)];
  return [chunk, [null, null, 0.67, [[null, 0, 9]], blocks, [[[source_id], idOf(800)]], chunk]];
}

export function framePayload({ text, reasoning = false, final = false }, citations = []) {
  const cited = citations.length > 0 && !reasoning ? citations.map(citationRow) : null;
  return [
    [text, null, [idOf(700), idOf(701), 1027350177], null, [[], null, null, cited, reasoning ? 2 : 1]],
    null,
    null,
    null,
    final,
  ];
}

export const askRequest = (question: string, history = null) =>
  JSON.stringify([null, JSON.stringify([[[[idOf(1)]]], question, history, [2, null, [1]], idOf(700)])]);

/** Each swaps two places, so the page undoes it by doing it again. It also runs in the page. */
export function move(payload, what: 'frame' | 'listing', moved?: 'all' | 'final' | 'citations') {
  const swap = (list, a, b) => {
    if (list) [list[a], list[b]] = [list[b] ?? null, list[a] ?? null];
  };
  if (moved === 'all') swap(payload, 0, 7);
  if (moved === 'all' && what === 'frame') swap(payload, 4, 8);
  if (moved === 'final' && what === 'frame') swap(payload, 4, 8);
  if (moved === 'citations' && what === 'frame') swap(payload[0]?.[4], 3, 6);
  return payload;
}

/** Newest first, and each answer before its question. An exchange with no frame has no answer yet. */
export function historyPayload(exchanges: { question: string; frame?: unknown[] }[]) {
  const time = [1784590083, 686350000];
  const turns = exchanges.flatMap(({ question, frame }, index) => [
    [idOf(600 + 2 * index), time, 1, question],
    ...(frame ? [[idOf(601 + 2 * index), time, 2, null, [frame[0]]]] : []),
  ]);
  return turns.length > 0 ? [turns.reverse()] : [];
}
