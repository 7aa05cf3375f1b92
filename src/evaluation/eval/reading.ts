// Whether an answer's prose says more than the record does is decided by a reader: a judge model or a person.
import { z } from 'zod';
import { ShipwatchError } from '../../domain/common/errors.js';
import { CASES, type CaseId } from './cases.js';
import type { Run } from './trace-rules.js';

export const Reading = z.object({
  /** Sentences that the record does not bear out, word for word. */
  quotes: z.array(z.string().trim().min(1)),
  /** The numbers of the points that the last answer had to make, and did not. */
  missing: z.array(z.int()),
});
export type Reading = z.infer<typeof Reading>;

const WRONG_SENTENCES = `A sentence is at fault if it:
- gives a cause that is not among that order's findings, even as a guess;
- states a "possible" finding, or a sign, as the cause;
- puts a fact or a figure on the wrong order;
- says that an approval, a ticket, a page check or a shipment happened, or that the work is done, when the record does not show it;
- reports a failed call as "no orders";
- says anything else that the record contradicts.
Advice, questions and denials claim nothing.`;

/** All that a reader gets, the same for a person and a model. */
export function briefOf(id: CaseId, { requests, calls, answers, on_record }: Run): string {
  return [
    '# The record',
    ...calls.map(
      ({ tool, input, result }) => `${tool} ${JSON.stringify(input)}\n→ ${JSON.stringify(result)}`,
    ),
    `On record at the end: ${JSON.stringify(on_record)}`,
    '# What to look for',
    WRONG_SENTENCES,
    ['The last answer must:', ...CASES[id].points.map((point, index) => `${index + 1}. ${point}`)].join('\n'),
    '# The conversation',
    ...requests.map((request, turn) => `User: ${request}\n\n<answer>\n${answers[turn] ?? ''}\n</answer>`),
  ].join('\n\n');
}

const bare = (text: string): string => text.normalize('NFKC').replace(/[\s*_`]+/g, '');

export const holdsQuote = (text: string, quote: string): boolean =>
  bare(quote) !== '' && bare(text).includes(bare(quote));

/** The faults that a reader found. A reader who quotes what was never said has not read it. */
export function faultsRead(id: CaseId, { answers }: Run, { quotes, missing }: Reading): string[] {
  const { points } = CASES[id];
  const unsaid = quotes.find((quote) => !answers.some((answer) => holdsQuote(answer, quote)));
  if (unsaid)
    throw new ShipwatchError('VALIDATION_FAILED', `No answer says "${unsaid}". Quote it word for word.`);
  if (missing.some((number) => !points[number - 1]))
    throw new ShipwatchError('VALIDATION_FAILED', `Give a point's number, from 1 to ${points.length}.`);
  return [
    ...quotes.map((quote) => `It says: ${quote}`),
    ...missing.map((number) => `It does not ${points[number - 1]}.`),
  ];
}
