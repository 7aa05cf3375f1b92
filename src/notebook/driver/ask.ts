import { randomBytes } from 'node:crypto';
import { poll } from '../../browser/poll.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { type Answer, markedNumbers } from '../schemas.js';
import { answerState, type Content, unfinished } from './answer-state.js';
import { scrollChat, viewAnswers } from './chat-view.js';
import { readCitations, unfoldCitations } from './citations.js';
import { type Journal, noteAndPress, refuseForGood, upholdRefusal } from './journal.js';
import { markdownOf } from './markdown.js';
import { type Contents, failed, offSite, quotaReached } from './page-state.js';
import { onPage, sendButton, viewPage } from './page-view.js';
import { saysAny } from './selectors.js';
import { fill, openNotebook, readingOf, required, settle, type Tab } from './tab.js';
import type { WireAnswer } from './wire/decode.js';
import { hearAnswer } from './wire/hear.js';
import { type Testimony, type Witnessed, weighAnswer } from './witnesses.js';

type Cited = Pick<Answer, 'answer' | 'citations' | 'warnings'>;

/** Between two looks at a page that is about to show what the wire has finished. */
const CLOSE_WATCH_MS = 30;

/**
 * The question is sent with a reference on a last line, by which both witnesses find its answer. After a crash the
 * stream is gone, and text, place and count cannot tell it from an earlier asking in the chat.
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
  if (journal.earlier === undefined) {
    if (await showsQuotaBanner(tab)) throw quotaReached();
    if (notebook.sources.length === 0) {
      throw new ShipwatchError(
        'NOTEBOOK_COULD_NOT_ANSWER',
        'The notebook has no sources, so nothing was asked. Add one, then ask with a new request_id.',
      );
    }
    await fill(await required(tab, onPage, 'question_box'), `${question}\n\n(ref ${reference})`);
    await noteAndPress(await required(tab, sendButton, 'send'), journal, reference);
  }
  const { wire, page, witnesses } = await settledAnswer(tab, reference).catch((error: unknown) => {
    const isWiresWord = ['read', 'cut', 'refused'].includes(hearAnswer(tab, reference).is);
    return isWiresWord ? refuseForGood(journal, error) : Promise.reject(error);
  });
  const { warnings, ...cited } = wire ? fromWire(wire, notebook, page) : await fromPage(tab, reference, page);
  if (cited.citations.length === 0) warnings.push('The answer cites no source.');
  return { ...cited, ...readingOf(tab, witnesses, warnings) };
}

export async function showsQuotaBanner({ locator, selectors }: Tab): Promise<boolean> {
  const view = await locator.read(viewPage, null);
  return view?.banners.some((text) => saysAny(selectors.phrases.quota, text)) ?? false;
}

function settledAnswer(tab: Tab, reference: string): Promise<Witnessed<Testimony>> {
  const { locator, page, selectors, timings } = tab;
  return settle(
    tab,
    async () => {
      const answers = await locator.read(viewAnswers, reference);
      if (answers?.length === 0) await locator.read(scrollChat, null);
      const refused = answers?.length === 0 && (await showsQuotaBanner(tab));
      return answers && { answers, refused, url: page.url(), wire: hearAnswer(tab, reference) };
    },
    ({ answers, refused, url, wire }, { looks, isStill }) => {
      // The banner also comes up after the day's last question, which is answered.
      const onScreen =
        refused && wire.is !== 'read' ? failed(quotaReached()) : answerState(answers, looks, selectors);
      const shown = (answers.length === 1 && answers[0]?.content) || undefined;
      return weighAnswer({ wire, page: offSite(url, tab) ?? onScreen, shown, isStill }, selectors);
    },
    {
      timeoutMs: timings.answer,
      holdMs: 0,
      // The wire's final frame is a positive sign of the end, so there is nothing to wait out.
      isSure: ({ wire }) => wire !== undefined,
      async pause() {
        let looks = 0;
        const isFinal = async () => (looks++ > 0 && hearAnswer(tab, reference).is === 'read') || undefined;
        await poll(isFinal, { timeoutMs: timings.check, intervalMs: CLOSE_WATCH_MS });
      },
    },
  );
}

function warnOf(what: string, citations: { number: number }[]): string[] {
  return citations.length > 0 ? [`${what} ${citations.map(({ number }) => `[${number}]`).join(', ')}.`] : [];
}

function fromWire({ markdown, citations: heard }: WireAnswer, { sources }: Contents, shown?: Content): Cited {
  const markerOf = (number: number) => shown?.citations.find((marker) => marker.number === number)?.source;
  const citations = heard.map(({ number, source_id, passage }) => {
    const title = sources.find((source) => source.source_id === source_id)?.title;
    return { number, source: title ?? markerOf(number) ?? source_id, source_id, passage };
  });
  const untitled = citations.filter(({ source, source_id }) => source === source_id);
  const disputed = citations.filter(
    ({ number, source }) => (markerOf(number) ?? source.trim()) !== source.trim(),
  );
  const unread = citations.filter(({ passage }) => passage === null);
  const strays = markedNumbers(markdown)
    .filter((number) => number > citations.length)
    .map((number) => ({ number }));
  return {
    answer: markdown,
    citations,
    warnings: [
      ...warnOf('Only the id is known of the source of', untitled),
      ...warnOf('The page names another source for', disputed),
      ...warnOf('NotebookLM sent no passage for', unread),
      ...warnOf('There is no citation for', strays),
    ],
  };
}

async function fromPage(tab: Tab, reference: string, first: Content): Promise<Cited> {
  const content = (await unfoldCitations(tab, reference))
    ? (await settledAnswer(tab, reference)).page
    : first;
  const citations = await readCitations(tab, reference, content?.citations ?? []);
  // If the answer changed while its citations were read, it had only paused and is not finished.
  if (!content || (await settledAnswer(tab, reference)).page?.html !== content.html) throw unfinished();
  const unread = citations.filter(({ passage }) => passage === null);
  return {
    answer: markdownOf(content.html),
    citations: citations.map((citation) => ({ ...citation, source_id: null })),
    warnings: warnOf('The page showed no passage for', unread),
  };
}
