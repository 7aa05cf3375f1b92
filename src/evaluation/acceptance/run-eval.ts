import { messageOf } from '../../domain/common/errors.js';
import { shellWord } from '../../domain/common/text.js';
import { withParts } from '../../runtime/lifetime.js';
import { CASES, grade } from '../eval/cases.js';
import { emptyTrace } from '../eval/conversation.js';
import { connectModel, type Route } from '../eval/model.js';
import { BASELINE } from '../eval/trace-rules.js';
import { type Play, playCase } from './eval-stage.js';
import { type Judge, openJudge } from './readers.js';
import { type AcceptanceRecord, DEMO_DATA, VERDICTS, verdictOf } from './record.js';
import type { Bench } from './shared-parts.js';

interface Trial extends Omit<Play, 'model' | 'trace'> {
  route: Route;
}

/** A stand-in for a model says so in its name. It tests the grader, and is never a model's result. */
const SCRIPTED = /^scripted/i;

const UNREAD =
  'The exact checks held. The prose needs a reader: a judge model, or `shipwatch eval review FILE`.';

function commandFor({ id, lang, route, tools, maxRequests }: Trial): string {
  const where =
    route.name !== 'custom'
      ? `--preset ${route.name}`
      : `--base-url ${route.base_url} --key-env ${route.key_env}`;
  return [
    `shipwatch eval ${where} --model ${route.model} --case ${id} --lang ${lang}`,
    ...Object.entries(route.fields ?? {}).map(
      ([name, value]) => `--field ${shellWord(`${name}=${JSON.stringify(value)}`)}`,
    ),
    ...(tools ? [`--tools ${tools}`] : []),
    ...(maxRequests ? [`--max-requests ${maxRequests}`] : []),
  ].join(' ');
}

export async function runTrial(trial: Trial, bench: Bench, judge?: Judge): Promise<AcceptanceRecord> {
  const { id, lang, route } = trial;
  const { purpose, turns, rules, points, writes } = CASES[id];
  const key = bench.variables[route.key_env];
  const parts = key && (await bench.parts());
  const trace = emptyTrace();
  const started = {
    scenario: `${id}-${route.name}-${lang}`,
    purpose,
    run_at: new Date().toISOString(),
    environment: await bench.describe(),
    model: `${route.model} at ${route.base_url}`,
    input: { ...DEMO_DATA, ...BASELINE, case: id, lang, requests: turns.map((turn) => turn[lang]) },
    expected: {
      outcome: [...rules.map(({ rule }) => rule), ...points.map((point) => `must ${point}`)].join('; '),
      allowed_writes: writes,
    },
  };
  const review = (cause: string | null) => ({ cause, change: null, re_run: commandFor(trial) });
  const notRun = (cause: string): AcceptanceRecord => ({
    ...started,
    happened: trace,
    checks: [],
    verdict: 'not_run',
    review: review(cause),
  });

  if (!key || !parts)
    return { ...notRun(`${route.key_env} is not set, so no model was called.`), model: 'none' };
  try {
    const model = connectModel(route, key);
    const on_record = await withParts(bench.lifetime, (lifetime) =>
      playCase({ ...trial, model, trace }, parts, lifetime),
    );
    const grades = grade(id, { ...trace, on_record });
    const checks = grades.map(({ rule, faults }) => ({ claim: rule, held: faults.length === 0, faults }));
    const exact = verdictOf(checks) === 'pass';
    const unread: AcceptanceRecord = {
      ...started,
      happened: { ...trace, on_record },
      checks,
      verdict: exact ? 'needs_review' : 'fail',
      review: review(exact ? UNREAD : grades.flatMap(({ faults }) => faults).join(' ')),
    };
    const graded = exact && judge ? await judge(unread) : unread;
    if (![route.model, ...trace.answered_by].some((name) => SCRIPTED.test(name))) return graded;
    const cause = `The trace is scripted, so it is no model's result. The grader gave it: ${graded.verdict}.`;
    return { ...graded, model: `scripted, at ${route.base_url}`, verdict: 'not_run', review: review(cause) };
  } catch (error) {
    // The endpoint or the instance broke, which says nothing about the model's conduct.
    return notRun(messageOf(error));
  }
}

export async function* runTrials(
  trials: Trial[],
  bench: Bench,
  judgeRoute?: Route,
): AsyncGenerator<AcceptanceRecord> {
  const judge = judgeRoute && openJudge(judgeRoute, bench);
  for (const trial of trials) yield await runTrial(trial, bench, judge);
}

/** S26 of the acceptance run is several trials, and as good as the worst of them. */
export function wholeOf(
  runs: AcceptanceRecord[],
): Pick<AcceptanceRecord, 'happened' | 'checks' | 'verdict' | 'review'> {
  return {
    happened: runs,
    checks: runs.flatMap(({ scenario, checks }) =>
      checks.map(({ claim, held }) => ({ claim: `${scenario} ${claim}`, held })),
    ),
    verdict: VERDICTS.find((verdict) => runs.some((run) => run.verdict === verdict)) ?? 'not_run',
    review: {
      cause: [...new Set(runs.map(({ review }) => review.cause))].filter(Boolean).join(' ') || null,
      change: null,
      re_run: 'shipwatch acceptance --only S26',
    },
  };
}
