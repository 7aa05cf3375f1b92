import type { Problem } from '../common/problem.js';
import type {
  AssertElementStateInput,
  AssertPageContainsInput,
  CheckTest,
  PageText,
  ReadPageTextInput,
  TestCheckInput,
  Verification,
  VerifyActionInput,
} from './verification.js';

/** A page check that a caller asked for, as it is stored for a worker. */
export type CheckJob =
  | { tool: 'verify'; input: VerifyActionInput }
  | { tool: 'test'; input: TestCheckInput }
  | { tool: 'read'; input: ReadPageTextInput }
  | { tool: 'contains'; input: AssertPageContainsInput }
  | { tool: 'state'; input: AssertElementStateInput };

export type CheckJobResult =
  { result: Verification | PageText | CheckTest } | { problem: Pick<Problem, 'code' | 'detail'> };
