import type { FastifyReply, FastifyRequest } from 'fastify';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Language } from '../domain/common/text.js';
import { StatusRefusal } from '../domain/investigations/investigation.js';
import { WORDS } from '../domain/words/index.js';
import { explain } from '../operations/index.js';
import { languageOf } from './language.js';
import { show } from './render.js';
import { CONSOLE_WORDS } from './words/index.js';

function problemOf(thrown: unknown, request: FastifyRequest): ShipwatchError {
  const { error: say } = CONSOLE_WORDS[languageOf(request)];
  const isRefusal = thrown instanceof Error && 'statusCode' in thrown && Number(thrown.statusCode) < 500;
  if (!isRefusal) return explain(thrown);
  if (thrown.statusCode === 403) return new ShipwatchError('FORBIDDEN', say.staleForm);
  if (thrown.statusCode === 413) return new ShipwatchError('TOO_LARGE', say.tooLarge);
  return new ShipwatchError('VALIDATION_FAILED', `${thrown.message}.`);
}

/** The API's refusal for a status advises an agent, so a page words that one itself. */
export function messageFor(problem: ShipwatchError, lang: Language): string {
  const status = StatusRefusal.safeParse(problem.extra).data?.investigation_status;
  return status ? CONSOLE_WORDS[lang].error.wrongStatus(WORDS[lang].status[status]) : problem.message;
}

/** What the person is told. The cause of a fault of ours goes to the log. */
export function noteProblem(thrown: unknown, request: FastifyRequest): ShipwatchError {
  const problem = problemOf(thrown, request);
  if (problem.status >= 500) request.log.error({ err: problem.cause ?? problem }, 'A console page failed');
  return problem;
}

export function showError(thrown: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const problem = noteProblem(thrown, request);
  show(reply.code(problem.status), 'error', {
    problem,
    message: messageFor(problem, languageOf(request)),
    requestId: request.id,
  });
}

/** A refusal that the person can act on, to show beside the form. Anything else goes on to the error page. */
export function refusalOf(thrown: unknown): ShipwatchError {
  if (thrown instanceof ShipwatchError && thrown.status < 500) return thrown;
  throw thrown;
}
