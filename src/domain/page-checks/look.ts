import type { Problem } from '../common/problem.js';
import type {
  AssertElementStateInput,
  AssertPageContainsInput,
  PageText,
  ReadPageTextInput,
  Verification,
  VerifyActionInput,
} from './verification.js';

/** What a caller asked the browser to look at. */
export type LookRequest =
  | { tool: 'verify'; input: VerifyActionInput }
  | { tool: 'read'; input: ReadPageTextInput }
  | { tool: 'contains'; input: AssertPageContainsInput }
  | { tool: 'state'; input: AssertElementStateInput };

export type LookAnswer = { result: Verification | PageText } | { problem: Pick<Problem, 'code' | 'detail'> };
