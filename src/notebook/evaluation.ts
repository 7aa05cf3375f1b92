import { randomUUID } from 'node:crypto';
import type { Client } from '../client/client.js';
import { type ErrorCode, ShipwatchError } from '../domain/common/errors.js';
import { type AcceptanceRecord, describeMachine, type Verdict } from '../evaluation/acceptance/record.js';
import { untilDone } from './contract.js';
import { markedNumbers } from './schemas.js';

export interface LiveInput {
  notebook_id?: string;
  /** What a person sees in NotebookLM. */
  title?: string;
  source_count?: number;
  question: string;
}

interface Step {
  step: string;
  passed: boolean;
  saw: object;
}

const LONG_ANSWER_CHARS = 600;

const EXPECTED = [
  'health: signed in, and the selectors find their elements',
  'metadata: a title, equal to input.title if given',
  'source count: at least one, equal to input.source_count if given',
  `long answer: at least ${LONG_ANSWER_CHARS} characters`,
  'citations: at least one, each marked in the answer and with a passage',
];

/** These say that there was no account to try, and nothing about the driver. */
const NO_ACCOUNT: ErrorCode[] = [
  'NOTEBOOK_NOT_SET_UP',
  'NOTEBOOK_SIGNED_OUT',
  'BROWSER_MISSING',
  'UNAVAILABLE',
];

/** Yields each step as it ends. The record keeps sizes and names, and none of the notebook's text. */
async function* stepsOf(client: Client, input: LiveInput & { request_id: string }): AsyncGenerator<Step> {
  const health = await untilDone(randomUUID(), (request_id) =>
    client('notebookHealth', { request_id, notebook_id: input.notebook_id }),
  );
  const unusable = NO_ACCOUNT.find((code) => code === health.problem?.code);
  if (unusable) throw new ShipwatchError(unusable, health.problem?.detail ?? '');
  const { notebook_id } = health;
  yield { step: 'health', passed: health.healthy && notebook_id !== null, saw: health };
  if (!health.healthy || notebook_id === null) return;

  const { title, source_count } = await untilDone(randomUUID(), (request_id) =>
    client('getNotebook', { request_id, notebook_id }),
  );
  yield { step: 'metadata', passed: title !== '' && title === (input.title ?? title), saw: { title } };
  const isCountRight = source_count > 0 && source_count === (input.source_count ?? source_count);
  yield { step: 'source count', passed: isCountRight, saw: { source_count } };

  const { answer, citations, witnesses, matched, warnings } = await untilDone(
    input.request_id,
    (request_id) => client('askNotebook', { request_id, notebook_id, question: input.question }),
  );
  yield {
    step: 'long answer',
    passed: answer.length >= LONG_ANSWER_CHARS,
    saw: { characters: answer.length, witnesses, matched, warnings },
  };
  yield {
    step: 'citations',
    passed:
      citations.length > 0 &&
      citations.every(({ number, passage }) => passage && markedNumbers(answer).includes(number)),
    saw: citations.map(({ number, source, passage }) => ({
      number,
      source,
      passage_characters: passage?.length ?? 0,
    })),
  };
}

/** Only Google's own page can pass. */
export function liveVerdictOf(
  steps: Step[],
  baseUrl: string | null,
  error?: ShipwatchError,
): { verdict: Verdict; cause: string | null } {
  if (error) {
    const hadNoAccount = steps.length === 0 && NO_ACCOUNT.includes(error.code);
    return { verdict: hadNoAccount ? 'not_run' : 'fail', cause: `${error.code}: ${error.message}` };
  }
  const failed = steps.filter(({ passed }) => !passed).map(({ step }) => step);
  if (failed.length > 0)
    return { verdict: 'fail', cause: `Failed: ${failed.join(', ')}. Mend the cause, and run it again.` };
  if (baseUrl && new URL(baseUrl).hostname.endsWith('.google.com')) return { verdict: 'pass', cause: null };
  return {
    verdict: 'not_run',
    cause: `Every step passed, but against ${baseUrl}, which is not NotebookLM.`,
  };
}

export async function checkLive(
  client: Client,
  given: LiveInput,
  onStep: (step: Step) => void,
): Promise<AcceptanceRecord> {
  const input = { ...given, request_id: `live-${randomUUID()}` };
  const happened: Step[] = [];
  let base_url: string | null = null;
  let stoppedBy: ShipwatchError | undefined;
  try {
    ({ base_url } = await client('notebookSetUp', {}));
    for await (const step of stepsOf(client, input)) {
      happened.push(step);
      onStep(step);
    }
  } catch (error) {
    if (!(error instanceof ShipwatchError) || error.code === 'VALIDATION_FAILED') throw error;
    stoppedBy = error;
  }
  const { verdict, cause } = liveVerdictOf(happened, base_url, stoppedBy);
  return {
    scenario: 'notebook-live',
    purpose: 'The NotebookLM driver works against a signed-in notebook',
    run_at: new Date().toISOString(),
    environment: { ...describeMachine(), base_url },
    model: 'none',
    input,
    expected: { outcome: EXPECTED.join('; '), allowed_writes: 'one question in the chat' },
    happened,
    checks: happened.map(({ step, passed }) => ({ claim: step, held: passed })),
    verdict,
    review: { cause, change: null, re_run: 'shipwatch notebook check --live' },
  };
}
