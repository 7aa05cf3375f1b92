import { randomBytes } from 'node:crypto';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Citation } from '../../domain/reports/guidance.js';
import type { Answer } from '../schemas.js';
import { answerState, type Content, unfinished } from './answer-state.js';
import { scrollChat, viewAnswers } from './chat-view.js';
import { readCitations, unfoldCitations } from './citations.js';
import { markdownOf } from './markdown.js';
import { failed, offSite, quotaReached } from './page-state.js';
import { onPage, sendButton, viewPage } from './page-view.js';
import { saysAny } from './selectors.js';
import {
  fill,
  type Journal,
  noteAndPress,
  openNotebook,
  readingOf,
  required,
  settle,
  type Tab,
} from './tab.js';

/**
 * The question is sent with a reference on a last line, and its answer is found by that alone. Text, place and
 * count cannot tell it from an earlier asking: the chat mounts only some exchanges, in any order, and late.
 */
export async function ask(
  tab: Tab,
  notebookId: string,
  question: string,
  journal: Journal<string>,
): Promise<Answer> {
  const { sources } = await openNotebook(tab, notebookId);
  const reference = journal.earlier ?? randomBytes(5).toString('hex');
  if (journal.earlier === undefined) {
    if (await showsQuotaBanner(tab)) throw quotaReached();
    if (sources.length === 0) {
      throw new ShipwatchError(
        'NOTEBOOK_COULD_NOT_ANSWER',
        'The notebook has no sources, so nothing was asked. Add one, then ask with a new request_id.',
      );
    }
    await fill(await required(tab, onPage, 'question_box'), `${question}\n\n(ref ${reference})`);
    await noteAndPress(await required(tab, sendButton, 'send'), journal, reference);
  }
  let content = await settledAnswer(tab, reference);
  if (await unfoldCitations(tab, reference)) content = await settledAnswer(tab, reference);
  const citations = await readCitations(tab, reference, content.citations);
  // If the answer changed while its citations were read, it had only paused and is not finished.
  if ((await settledAnswer(tab, reference)).html !== content.html) throw unfinished();
  return { answer: markdownOf(content.html), citations, ...readingOf(tab, warningsOf(citations)) };
}

export async function showsQuotaBanner({ locator, selectors }: Tab): Promise<boolean> {
  const view = await locator.read(viewPage, null);
  return view?.banners.some((text) => saysAny(selectors.phrases.quota, text)) ?? false;
}

function settledAnswer(tab: Tab, reference: string): Promise<Content> {
  const { locator, page, selectors, timings } = tab;
  return settle(
    tab,
    async () => {
      const answers = await locator.read(viewAnswers, reference);
      if (answers?.length === 0) await locator.read(scrollChat, null);
      const refused = answers?.length === 0 && (await showsQuotaBanner(tab));
      return answers && { answers, refused, url: page.url() };
    },
    ({ answers, refused, url }, looks) =>
      offSite(url, tab) ?? (refused ? failed(quotaReached()) : answerState(answers, looks, selectors)),
    { timeoutMs: timings.answer, holdMs: 0 },
  );
}

function warningsOf(citations: Citation[]): string[] {
  if (citations.length === 0) return ['The answer cites no source.'];
  const unread = citations.filter(({ passage }) => passage === null).map(({ number }) => `[${number}]`);
  return unread.length > 0 ? [`The page showed no passage for ${unread.join(', ')}.`] : [];
}
