import { marked } from 'marked';
import TurndownService from 'turndown';
import { CITATION_MARK, markedNumbers } from '../schemas.js';
import type { WireAnswer } from './wire/decode.js';

const plain = new TurndownService()
  .addRule('text alone', { filter: () => true, replacement: (text) => text })
  .addRule('line', { filter: ['p', 'div', 'li', 'br'], replacement: (text) => `\n${text}\n` })
  .addRule('citation', { filter: 'cite', replacement: () => '' });
plain.escape = (text) => text;

/**
 * What one renderer takes for markup and another shows: list numbers, tags, bullets, and the signs of emphasis
 * and formulas. CommonMark, for one, leaves the stars around bold Chinese that ends in punctuation.
 */
const MARKUP = /^ *\d+[.)] |<\/?[a-z][^<>]*>|[\s•*_$\\]/gim;

/** Whether the page shows the wire's answer: every letter, digit and punctuation mark, in order. */
export function isSameText({ markdown, citations }: WireAnswer, pageHtml: string): boolean {
  const isCitation = (mark: string): boolean =>
    markedNumbers(mark).every((number) => citations.some((citation) => citation.number === number));
  const unmarked = (text: string): string =>
    text.replace(CITATION_MARK, (mark) => (isCitation(mark) ? '' : mark));
  const comparableText = (html: string): string =>
    unmarked(plain.turndown(html)).replace(MARKUP, '').normalize();
  return comparableText(marked.parse(unmarked(markdown), { async: false })) === comparableText(pageHtml);
}
