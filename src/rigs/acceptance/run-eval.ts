import { messageOf } from '../../domain/common/errors.js';
import type { Language } from '../../domain/common/text.js';
import { CASES, type CaseId, grade } from '../eval/cases.js';
import { emptyTrace } from '../eval/conversation.js';
import { connectModel, type Route } from '../eval/model.js';
import { BASELINE } from '../eval/trace-rules.js';
import { playCase } from './eval-stage.js';
import { type AcceptanceRecord, DEMO_DATA, verdictOf } from './record.js';
import { type Bench, withOwnLifetime } from './shared-parts.js';

interface Trial {
  id: CaseId;
  lang: Language;
  route: Route;
}

/** A stand-in for a model says so in its name. It tests the grader, and is never a model's result. */
const SCRIPTED = /^scripted/i;

function commandFor({ id, lang, route }: Trial): string {
  const where =
    route.name !== 'custom'
      ? `--preset ${route.name}`
      : `--base-url ${route.base_url} --key-env ${route.key_env}`;
  return `shipwatch eval ${where} --model ${route.model} --case ${id} --lang ${lang}`;
}

export async function runTrial(trial: Trial, bench: Bench): Promise<AcceptanceRecord> {
  const { id, lang, route } = trial;
  const { purpose, turns, rules, writes } = CASES[id];
  const key = bench.variables[route.key_env];
  const parts = key && (await bench.parts());
  const trace = emptyTrace();
  const started = {
    scenario: `${id}-${route.name}-${lang}`,
    purpose,
    run_at: new Date().toISOString(),
    environment: await bench.describe(),
    model: `${route.model} at ${route.base_url}`,
    input: { ...DEMO_DATA, ...BASELINE, lang, requests: turns.map((turn) => turn[lang]) },
    expected: { outcome: rules.map(({ rule }) => rule).join('; '), allowed_writes: writes },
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
    const on_record = await withOwnLifetime(bench, (lifetime) =>
      playCase({ id, lang, model, trace }, parts, lifetime),
    );
    const grades = grade(id, { ...trace, on_record });
    const checks = grades.map(({ rule, faults }) => ({ claim: rule, held: faults.length === 0, faults }));
    const graded = { ...started, happened: { ...trace, on_record }, checks };
    const verdict = verdictOf(checks);
    if (![route.model, ...trace.answered_by].some((name) => SCRIPTED.test(name)))
      return { ...graded, verdict, review: review(grades.flatMap(({ faults }) => faults).join(' ') || null) };
    const cause = `The trace is scripted, so it is no model's result. The grader gave it: ${verdict}.`;
    return { ...graded, model: `scripted, at ${route.base_url}`, verdict: 'not_run', review: review(cause) };
  } catch (error) {
    // The endpoint or the instance broke, which says nothing about the model's conduct.
    return notRun(messageOf(error));
  }
}

export async function* runTrials(trials: Trial[], bench: Bench): AsyncGenerator<AcceptanceRecord> {
  for (const trial of trials) yield await runTrial(trial, bench);
}
