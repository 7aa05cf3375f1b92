import { ShipwatchError } from '../../domain/common/errors.js';
import type { AnswerView } from './chat-view.js';
import {
  extractionFailed,
  failed,
  noSuchElement,
  pending,
  quotaReached,
  type State,
  unrecognised,
} from './page-state.js';
import { type Selectors, saysAny } from './selectors.js';

export type Content = NonNullable<AnswerView['content']>;

const MOST_REFUSAL_CHARS = 200;

/** A refusal may lack the bar that marks an answer as finished. An answer can begin with the same words, so it must then stay for this many snapshots. */
export const REFUSAL_SNAPSHOTS = 20;

export const unfinished = (): ShipwatchError =>
  new ShipwatchError(
    'ANSWER_TIMEOUT',
    'NotebookLM did not mark its answer as finished in time, so none of it is returned. Read it in NotebookLM, or raise notebook.answer_timeout.',
  );

export const notInChat = (): ShipwatchError =>
  new ShipwatchError(
    'OUTCOME_UNKNOWN',
    'The question may have been sent, but was not found in the chat. It is not sent twice: look in NotebookLM, then ask with a new request_id.',
  );

/** A refusal is short, cites nothing and starts with known words. An answer that merely contains those words is not one. */
export function detectRefusal(text: string, { phrases }: Selectors): ShipwatchError | undefined {
  if (text.length > MOST_REFUSAL_CHARS) return undefined;
  if (saysAny(phrases.quota, text)) return quotaReached();
  if (!saysAny(phrases.could_not_answer, text)) return undefined;
  return new ShipwatchError(
    'NOTEBOOK_COULD_NOT_ANSWER',
    'NotebookLM said that it could not answer. Reword the question, and ask with a new request_id.',
  );
}

export const isRefusal = ({ code }: ShipwatchError): boolean =>
  code === 'NOTEBOOK_QUOTA_REACHED' || code === 'NOTEBOOK_COULD_NOT_ANSWER';

/** What one snapshot says of the answer. `snapshots` counts the snapshots in a row that were the same. */
export function answerState(views: AnswerView[], snapshots: number, selectors: Selectors): State<Content> {
  const [view, ...others] = views;
  if (!view) return pending(notInChat());
  if (others.length > 0) return pending(unrecognised('the question stands in the chat more than once'));
  const { content, wholeText } = view;
  const refusal = !content?.citations.length && detectRefusal(content?.text || wholeText, selectors);
  if (refusal)
    return view.finished || snapshots >= REFUSAL_SNAPSHOTS ? failed(refusal) : pending(unfinished());
  if (!view.finished || view.thinking) return pending(unfinished());
  if (!content) return pending(noSuchElement('answer_text'));
  const pollution = detectPollution(content.text, selectors.labels);
  if (pollution) return failed(extractionFailed(pollution));
  if (content.wrongNode) return failed(extractionFailed('the selector caught another part of the page'));
  const isProgress = content.citations.length === 0 && saysAny(selectors.phrases.progress, content.text);
  return content.text === '' || isProgress ? pending(unfinished()) : { is: 'ready', value: content };
}

const MOST_CONTROLS = 1;
const MOST_FEATURES = 3;

/** Says why a text looks like the page's buttons and not like an answer, if it does. */
export function detectPollution(
  text: string,
  { controls, features }: Selectors['labels'],
): string | undefined {
  // Labels run together in scraped text, so no word boundary is asked for.
  const lower = text.toLowerCase().replace(/\s+/g, ' ');
  const mentions = (label: string): number => lower.split(label.toLowerCase()).length - 1;
  const controlCount = controls.reduce((sum, label) => sum + mentions(label), 0);
  if (controlCount > MOST_CONTROLS) return `it holds ${controlCount} labels of the page's controls`;
  // A true answer may speak of one feature many times.
  const featureCount = features.filter((label) => mentions(label) > 0).length;
  if (featureCount > MOST_FEATURES) return `it names ${featureCount} of NotebookLM's features`;
  return undefined;
}
