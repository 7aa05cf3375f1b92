// The page and the wire are two witnesses. These pure rules say what counts, given one snapshot of each.
import { ShipwatchError } from '../../domain/common/errors.js';
import type { NotebookList, Witness } from '../schemas.js';
import { type Content, detectRefusal, isRefusal, notInChat, unfinished } from './answer-state.js';
import {
  type Contents,
  extractionFailed,
  failed,
  noAccess,
  pending,
  quotaReached,
  type State,
  signedOut,
  stillLoading,
  unrecognised,
} from './page-state.js';
import { isSameText } from './same-text.js';
import type { Selectors } from './selectors.js';
import type { Heard, WireAnswer } from './wire/decode.js';
import type { HeardAnswer } from './wire/hear.js';

export type Witnessed<T> = T & { witnesses: Witness[] };

/** `isStill`: neither witness has changed for as long as the page may lag behind the wire. */
interface Snapshot<Wire, Page> {
  wire: Heard<Wire>;
  page: State<Page>;
  isStill: boolean;
}

const by = <T>(witnesses: Witness[], value: T): State<Witnessed<T>> => ({
  is: 'ready',
  value: { ...value, witnesses },
});

/** A refusal has the same status in every language. */
export function wireRefusal(
  status: number | null,
  of: 'question' | 'request',
  { codes }: Selectors,
): ShipwatchError {
  const isAmong = (known: number[]): boolean => status !== null && known.includes(status);
  if (isAmong(codes.signed_out)) return signedOut();
  if (isAmong(codes.no_access)) return noAccess();
  const refused = `NotebookLM refused the ${of} (status ${status ?? 'not given'})`;
  if (isAmong(codes.quota)) {
    if (of === 'question') return quotaReached();
    const detail = `${refused}: a limit of the account is reached. Remove sources or wait, then use a new request_id.`;
    return new ShipwatchError('NOTEBOOK_QUOTA_REACHED', detail);
  }
  if (of === 'question' && isAmong(codes.too_long))
    return new ShipwatchError(
      'TOO_LARGE',
      `${refused}, as it does one that is too long. Shorten it, and ask with a new request_id.`,
    );
  if (of === 'request' && isAmong(codes.unavailable))
    return new ShipwatchError('UNAVAILABLE', `${refused}. Repeat the same call later.`);
  return new ShipwatchError(
    of === 'question' ? 'NOTEBOOK_COULD_NOT_ANSWER' : 'UPSTREAM_REFUSED',
    `${refused}. Try it in NotebookLM to see why, then use a new request_id.`,
  );
}

const isSameSet = (a: string[], b: string[]): boolean => {
  const key = (texts: string[]): string =>
    JSON.stringify(texts.map((text) => text.replace(/\s/g, '')).sort());
  return key(a) === key(b);
};

/** The page makes up a name for a notebook that has none. */
const isSameTitle = (wire: string, page: string): boolean => wire === '' || isSameSet([wire], [page]);

export function isSameNotebook(wire: Contents, page: Contents): boolean {
  const titles = ({ sources }: Contents): string[] => sources.map(({ title }) => title);
  return isSameTitle(wire.title, page.title) && isSameSet(titles(wire), titles(page));
}

export function isSameList(wire: NotebookList['notebooks'], page: NotebookList['notebooks']): boolean {
  const shown = new Map(page.map(({ notebook_id, title }) => [notebook_id, title]));
  return (
    shown.size === wire.length &&
    wire.every(({ notebook_id, title }) => {
      const tile = shown.get(notebook_id);
      return tile !== undefined && isSameTitle(title, tile);
    })
  );
}

/** For the list of notebooks, and for one notebook's sources. */
export function weighListing<T>(
  { wire, page, isStill }: Snapshot<T, T>,
  isSame: (wire: T, page: T) => boolean,
  selectors: Selectors,
): State<Witnessed<{ listing: T }>> {
  if (page.is === 'failed') return page;
  if (wire.is === 'refused') return failed(wireRefusal(wire.status, 'request', selectors));
  if (wire.is !== 'read') return page.is === 'ready' ? by(['page'], { listing: page.value }) : page;
  if (page.is === 'ready' && isSame(wire.value, page.value))
    return by(['page', 'wire'], { listing: wire.value });
  if (!isStill) return pending(stillLoading('the page does not yet show what it was sent'));
  if (page.is !== 'ready') return by(['wire'], { listing: wire.value });
  return failed(unrecognised('it lists other titles than it was sent'));
}

export type Testimony = { wire: WireAnswer; page?: Content } | { wire?: undefined; page: Content };

interface AnswerSnapshot extends Omit<Snapshot<WireAnswer, Content>, 'wire'> {
  wire: HeardAnswer;
  /** What stands in the answer's place, whether or not the page's own rule would take it. */
  shown?: Content;
  /** An earlier attempt heard the stream begin, and never heard it end. */
  wasInterrupted?: boolean;
}

const INTERRUPTED = "its stream was not heard to end, and the chat's history could not be read";

export function weighAnswer(
  { wire, page, isStill, shown, wasInterrupted }: AnswerSnapshot,
  selectors: Selectors,
): State<Witnessed<Testimony>> {
  const pageRefuses = page.is === 'failed' && isRefusal(page.error);
  switch (wire.is) {
    case 'unheard':
    case 'unreadable':
      if (page.is !== 'ready') return page;
      return wasInterrupted ? failed(extractionFailed(INTERRUPTED)) : by(['page'], { page: page.value });
    case 'missing':
      return page.is === 'failed' ? page : pending(notInChat());
    case 'open':
      return pending(pageRefuses ? page.error : unfinished());
    case 'cut':
      return failed(pageRefuses ? page.error : extractionFailed('its stream ended with no final frame'));
    case 'refused':
      return wire.status === null && pageRefuses
        ? page
        : failed(wireRefusal(wire.status, 'question', selectors));
    case 'read': {
      const { markdown, citations } = wire.value;
      const refusal = citations.length === 0 && detectRefusal(markdown, selectors);
      if (refusal) return failed(refusal);
      if (shown && isSameText(wire.value, shown.html))
        return by(['page', 'wire'], { wire: wire.value, page: shown });
      if (!isStill) return pending(unfinished());
      if (page.is === 'ready' || pageRefuses)
        return failed(extractionFailed('the page shows another text than it was sent'));
      return by(['wire'], { wire: wire.value });
    }
  }
}
