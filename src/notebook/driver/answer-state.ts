import { ShipwatchError } from '../../domain/common/errors.js';
import type { AnswerView } from './chat-view.js';
import { failed, pending, type State } from './page-state.js';
import { pollutionOf } from './pollution.js';
import { extractionFailed, noSuchElement, quotaReached, unrecognised } from './problems.js';
import { type Selectors, saysAny } from './selectors.js';

export type Content = NonNullable<AnswerView['content']>;

const MOST_NOTICE_CHARS = 200;

/** A notice may come with no finished bar. It must then stay this many checks, as an answer could begin alike. */
export const NOTICE_CHECKS = 20;

export const unfinished = (): ShipwatchError =>
  new ShipwatchError(
    'ANSWER_TIMEOUT',
    'NotebookLM did not mark its answer as finished in time, so none of it is returned. Read it in NotebookLM, or raise notebook.answer_timeout.',
  );

const notInChat = (): ShipwatchError =>
  new ShipwatchError(
    'OUTCOME_UNKNOWN',
    'The question may have been sent, but was not found in the chat. It is not sent twice: look in NotebookLM, then ask with a new request_id.',
  );

/** A notice is short, cites nothing, and opens with known words. A true answer that only holds them is none. */
function noticeIn({ content, wholeText }: AnswerView, { phrases }: Selectors): ShipwatchError | undefined {
  const text = content?.text || wholeText;
  if (content?.citations.length || text.length > MOST_NOTICE_CHARS) return undefined;
  if (saysAny(phrases.quota, text)) return quotaReached();
  if (!saysAny(phrases.could_not_answer, text)) return undefined;
  return new ShipwatchError(
    'NOTEBOOK_COULD_NOT_ANSWER',
    'NotebookLM said that it could not answer. Reword the question, and ask with a new request_id.',
  );
}

/** What one look says of the answer. `checks` counts the looks in a row that were the same. */
export function answerState(views: AnswerView[], checks: number, selectors: Selectors): State<Content> {
  const [view, ...others] = views;
  if (!view) return pending(notInChat());
  if (others.length > 0) return pending(unrecognised('the question stands in the chat more than once'));
  const notice = noticeIn(view, selectors);
  if (notice) return view.finished || checks >= NOTICE_CHECKS ? failed(notice) : pending(unfinished());
  if (!view.finished || view.thinking) return pending(unfinished());
  const { content } = view;
  if (!content) return pending(noSuchElement('answer_text'));
  const pollution = pollutionOf(content.text, selectors.labels);
  if (pollution) return failed(extractionFailed(pollution));
  if (content.wrongNode) return failed(extractionFailed('the selector caught another part of the page'));
  const isProgress = content.citations.length === 0 && saysAny(selectors.phrases.progress, content.text);
  return content.text === '' || isProgress ? pending(unfinished()) : { is: 'ready', value: content };
}
