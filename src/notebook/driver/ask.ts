import { randomBytes } from 'node:crypto';
import { poll } from '../../browser/poll.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { type Answer, markedNumbers } from '../schemas.js';
import { type Content, unfinished } from './answer-state.js';
import {
  type AnswerWatch,
  recoverAnswer,
  settledAnswer,
  showsQuotaBanner,
  watchHistory,
  watchStream,
} from './await-answer.js';
import { readCitations, unfoldCitations } from './citations.js';
import { type Journal, noteAndPress, refuseForGood, upholdRefusal } from './journal.js';
import { toMarkdown } from './markdown.js';
import { type Contents, quotaReached, stillLoading } from './page-state.js';
import { isAnswering, onPage, sendButton } from './page-view.js';
import { describeReading, dismissOtherDialogs, fill, openNotebook, required, type Tab } from './tab.js';
import type { WireAnswer } from './wire/decode.js';

type Cited = Pick<Answer, 'answer' | 'citations' | 'warnings'>;

const FROM_HISTORY =
  "The stream was interrupted, so this answer is from the chat's history, which does not say whether an answer is whole.";

/**
 * The question is sent with a reference on a last line, by which both witnesses find its answer. After a crash,
 * text, place and count cannot tell it from another asking of the same words, on the page or in the history.
 */
export async function ask(
  tab: Tab,
  notebookId: string,
  question: string,
  journal: Journal<string>,
): Promise<Answer> {
  upholdRefusal(journal);
  // An answer does not depend on how the page spells the sources' titles.
  const notebook = await openNotebook(tab, notebookId, () => true);
  const reference = journal.earlier ?? randomBytes(5).toString('hex');
  const isRetry = journal.earlier !== undefined;
  if (!isRetry) await send(tab, notebook, `${question}\n\n(ref ${reference})`, journal, reference);
  const watch = isRetry ? watchHistory(tab, reference, journal) : watchStream(tab, reference, journal);
  const { wire, page, witnesses } = await (isRetry
    ? recoverAnswer(watch, notebookId)
    : settledAnswer(watch)
  ).catch((error: unknown) => {
    const isWiresWord = ['read', 'cut', 'refused'].includes(watch.hear().is);
    return isWiresWord ? refuseForGood(journal, error) : Promise.reject(error);
  });
  const { warnings, ...cited } = wire ? fromWire(wire, notebook, page) : await fromPage(watch, page);
  if (cited.citations.length === 0) warnings.push('The answer cites no source.');
  if (watch.wasInterrupted) warnings.push(FROM_HISTORY);
  return { ...cited, ...describeReading(tab, witnesses, warnings) };
}

async function send(
  tab: Tab,
  notebook: Contents,
  text: string,
  journal: Journal<string>,
  reference: string,
): Promise<void> {
  if (await showsQuotaBanner(tab)) throw quotaReached();
  if (notebook.sources.length === 0) {
    throw new ShipwatchError(
      'NOTEBOOK_COULD_NOT_ANSWER',
      'The notebook has no sources, so nothing was asked. Add one, then ask with a new request_id.',
    );
  }
  await dismissOtherDialogs(tab);
  await untilIdle(tab);
  await fill(await required(tab, onPage, 'question_box'), text);
  await noteAndPress(await required(tab, sendButton, 'send'), journal, reference);
}

/** While an answer streams, the send button would stop it. */
export async function untilIdle({ locator, timings }: Tab): Promise<void> {
  const isIdle = async () => (await locator.read(isAnswering, null)) === false || undefined;
  if (!(await poll(isIdle, { timeoutMs: timings.load })))
    throw stillLoading('it is still answering an earlier question');
}

function citationWarning(what: string, citations: { number: number }[]): string[] {
  return citations.length > 0 ? [`${what} ${citations.map(({ number }) => `[${number}]`).join(', ')}.`] : [];
}

function fromWire({ markdown, citations: heard }: WireAnswer, { sources }: Contents, shown?: Content): Cited {
  const shownSource = (number: number) => shown?.citations.find((marker) => marker.number === number)?.source;
  const citations = heard.map(({ number, source_id, passage }) => {
    const title = sources.find((source) => source.source_id === source_id)?.title;
    return { number, source: title ?? shownSource(number) ?? source_id, source_id, passage };
  });
  const untitled = citations.filter(({ source, source_id }) => source === source_id);
  const disputed = citations.filter(
    ({ number, source }) => (shownSource(number) ?? source.trim()) !== source.trim(),
  );
  const unread = citations.filter(({ passage }) => passage === null);
  const strays = markedNumbers(markdown)
    .filter((number) => number > citations.length)
    .map((number) => ({ number }));
  return {
    answer: markdown,
    citations,
    warnings: [
      ...citationWarning('Only the id is known of the source of', untitled),
      ...citationWarning('The page names another source for', disputed),
      ...citationWarning('NotebookLM sent no passage for', unread),
      ...citationWarning('There is no citation for', strays),
    ],
  };
}

async function fromPage(watch: AnswerWatch, first: Content): Promise<Cited> {
  const { tab, reference } = watch;
  const content = (await unfoldCitations(tab, reference)) ? (await settledAnswer(watch)).page : first;
  const citations = await readCitations(tab, reference, content?.citations ?? []);
  // If the answer changed while its citations were read, it had only paused and is not finished.
  if (!content || (await settledAnswer(watch)).page?.html !== content.html) throw unfinished();
  const unread = citations.filter(({ passage }) => passage === null);
  return {
    answer: toMarkdown(content.html),
    citations: citations.map((citation) => ({ ...citation, source_id: null })),
    warnings: citationWarning('The page showed no passage for', unread),
  };
}
