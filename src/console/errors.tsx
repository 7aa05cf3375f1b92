import type { FastifyBaseLogger, FastifyReply, FastifyRequest } from 'fastify';
import { CONSOLE } from '../contract/console.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { ReasonError } from '../domain/common/reasons.js';
import { explain } from '../operations/index.js';
import { Layout } from './parts/layout.js';
import { messageFor, refusalOf } from './refusals.js';
import { show } from './render.js';
import { visitOf } from './visit.js';

function problemOf(thrown: unknown): ShipwatchError {
  const isFastifys = thrown instanceof Error && 'statusCode' in thrown && Number(thrown.statusCode) < 500;
  if (!isFastifys) return explain(thrown);
  if (thrown.statusCode === 403) return new ReasonError('FORBIDDEN', { code: 'stale_form' });
  return new ShipwatchError(thrown.statusCode === 413 ? 'TOO_LARGE' : 'VALIDATION_FAILED', thrown.message);
}

/** What the person is told. The cause of a fault of ours goes to the log. */
export function noteProblem(thrown: unknown, log: FastifyBaseLogger): ShipwatchError {
  const problem = problemOf(thrown);
  if (problem.status >= 500) log.error({ err: problem.cause ?? problem }, 'A console page failed');
  return problem;
}

export function showError(thrown: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const problem = noteProblem(thrown, request.log);
  const { status, code } = problem;
  const visit = visitOf(reply);
  const say = visit.say.error;
  const title =
    { 403: say.forbidden, 404: say.notFound }[status] ?? (status < 500 ? say.refused : say.noAnswer);
  show(
    reply.code(status),
    visit,
    <Layout name="error" title={title}>
      <section class="card narrow stack" role="alert">
        <h1>{title}</h1>
        <p>{messageFor(refusalOf(problem), visit)}</p>
        {status >= 500 && <p class="notice bad">{say.noResult}</p>}
        <p class="row">
          <a class="button" href={visit.here}>
            {say.back}
          </a>
          <a href={CONSOLE.home}>{say.home}</a>
        </p>
        <p class="muted small">
          <code>
            {code} · {request.id}
          </code>
        </p>
      </section>
    </Layout>,
  );
}
