import { poll } from '../../browser/poll.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { answerState } from './answer-state.js';
import { scrollChat, viewAnswers } from './chat-view.js';
import type { Journal } from './journal.js';
import { failed, offSite, quotaReached } from './page-state.js';
import { viewPage } from './page-view.js';
import { saysAny } from './selectors.js';
import { openNotebook, settle, type Tab } from './tab.js';
import { type HeardAnswer, hearAnswer, hearKeptAnswer } from './wire/hear.js';
import { type Testimony, type Witnessed, weighAnswer } from './witnesses.js';

/** Between two checks of a wire that is about to finish. */
const CLOSE_WATCH_MS = 30;

/** Where the wire speaks of one question: in its stream, or for a retry in the chat's history. */
export interface AnswerWatch {
  tab: Tab;
  reference: string;
  hear(): HeardAnswer;
  /** Notes for a retry what only this attempt can hear. */
  remember?(heard: HeardAnswer): Promise<void>;
  wasInterrupted?: boolean;
}

export function watchStream(tab: Tab, reference: string, journal: Journal<string>): AnswerWatch {
  let noted: 'begun' | 'ended' | undefined;
  return {
    tab,
    reference,
    hear: () => hearAnswer(tab, reference),
    async remember({ is }) {
      const stream = is === 'read' || is === 'unreadable' ? 'ended' : 'begun';
      if (is === 'unheard' || stream === noted) return;
      noted = stream;
      await journal.keep({ stream });
    },
  };
}

export function watchHistory(tab: Tab, reference: string, { receipt }: Journal<string>): AnswerWatch {
  const wasInterrupted = receipt && 'stream' in receipt && receipt.stream === 'begun';
  return { tab, reference, hear: () => hearKeptAnswer(tab, reference), wasInterrupted };
}

export async function showsQuotaBanner({ locator, selectors }: Tab): Promise<boolean> {
  const view = await locator.read(viewPage, null);
  return view?.banners.some((text) => saysAny(selectors.phrases.quota, text)) ?? false;
}

export function settledAnswer(
  { tab, reference, hear, remember, wasInterrupted }: AnswerWatch,
  timeoutMs = tab.timings.answer,
): Promise<Witnessed<Testimony>> {
  const { locator, page, selectors, timings } = tab;
  return settle(
    tab,
    async () => {
      const answers = await locator.read(viewAnswers, reference);
      if (answers?.length === 0) await locator.read(scrollChat, null);
      const refused = answers?.length === 0 && (await showsQuotaBanner(tab));
      const wire = hear();
      await remember?.(wire);
      return answers && { answers, refused, url: page.url(), wire };
    },
    ({ answers, refused, url, wire }, { snapshots, isStill }) => {
      // The banner also comes up after the day's last question, which is answered.
      const onScreen =
        refused && wire.is !== 'read' ? failed(quotaReached()) : answerState(answers, snapshots, selectors);
      const shown = (answers.length === 1 && answers[0]?.content) || undefined;
      return weighAnswer(
        { wire, page: offSite(url, tab) ?? onScreen, shown, isStill, wasInterrupted },
        selectors,
      );
    },
    {
      timeoutMs,
      holdMs: 0,
      // The wire's final frame is a positive sign of the end, so there is nothing to wait out.
      isSure: ({ wire }) => wire !== undefined,
      async pause() {
        const before = hear().is;
        let checks = 0;
        const hasNews = async () =>
          (checks++ > 0 && (before === 'read' || hear().is !== before)) || undefined;
        await poll(hasNews, { timeoutMs: timings.check, intervalMs: CLOSE_WATCH_MS });
      },
    },
  );
}

/** A page loads the history once, and the answer may not be in it yet. So it is opened again, ever less often. */
export async function recoverAnswer(watch: AnswerWatch, notebookId: string): Promise<Witnessed<Testimony>> {
  const { tab } = watch;
  const deadline = Date.now() + tab.timings.answer;
  for (let patienceMs = 2 * tab.timings.optional; ; patienceMs *= 2) {
    try {
      return await settledAnswer(watch, Math.min(patienceMs, deadline - Date.now()));
    } catch (error) {
      if (!(error instanceof ShipwatchError && error.retryable) || Date.now() >= deadline) throw error;
    }
    await openNotebook(tab, notebookId, () => true);
  }
}
