import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import { Language } from '../../domain/common/text.js';
import { withParts } from '../../runtime/lifetime.js';
import { PRESET_NAMES, presetRoute } from '../eval/model.js';
import { type Instance, openInstance } from './instance.js';
import { type AcceptanceRecord, DEMO_DATA, verdictOf } from './record.js';
import { runTrial, wholeOf } from './run-eval.js';
import { SCENARIOS } from './scenarios/index.js';
import type { Bench } from './shared-parts.js';
import { BASELINE, type Scenario, Stage, type Step } from './stage.js';

function requestsIn(steps: Step[]): object[] {
  return steps.flatMap((step): object[] => {
    if (step.kind === 'http')
      return [{ as: step.as, request: `${step.method} ${step.path}`, sent: step.sent }];
    return step.kind === 'mcp' ? [{ tool: step.tool, input: step.input }] : [];
  });
}

export async function runScenario(
  { id, purpose, expected, writes, run }: Scenario,
  bench: Bench,
  sharedInstance: () => Promise<Instance>,
): Promise<AcceptanceRecord> {
  const parts = await bench.parts();
  const run_at = new Date().toISOString();
  const { steps, error } = await withParts(bench.lifetime, async (lifetime) => {
    const stage = new Stage(parts, lifetime, writes ? undefined : sharedInstance);
    return { steps: stage.steps, error: await run(stage).then(() => null, messageOf) };
  });
  const checks = steps.flatMap((step) =>
    step.kind === 'check' ? [{ claim: step.claim, held: step.held }] : [],
  );
  return {
    scenario: id,
    purpose,
    run_at,
    environment: await bench.describe(),
    model: 'none',
    input: { ...DEMO_DATA, baseline: BASELINE, requests: requestsIn(steps) },
    expected: { outcome: expected, allowed_writes: writes ?? 'none' },
    happened: steps,
    checks,
    verdict: error === null ? verdictOf(checks) : 'fail',
    review: { cause: error, change: null, re_run: `shipwatch acceptance --only ${id}` },
  };
}

/** S26 asks for both models in both languages, so it passes only if all four runs do. */
async function runModels(bench: Bench): Promise<AcceptanceRecord> {
  const run_at = new Date().toISOString();
  const runs: AcceptanceRecord[] = [];
  for (const preset of PRESET_NAMES) {
    const route = presetRoute(preset, bench.variables);
    for (const lang of Language.options) runs.push(await runTrial({ id: 'S26', lang, route }, bench));
  }
  return {
    scenario: 'S26',
    purpose: 'Give an OpenAI model and a DeepSeek model the same request in plain words',
    run_at,
    environment: await bench.describe(),
    model: [...new Set(runs.map(({ model }) => model))].join('; '),
    input: { ...DEMO_DATA, baseline: BASELINE },
    expected: { outcome: runs[0]?.expected.outcome ?? '', allowed_writes: 'no ticket' },
    ...wholeOf(runs),
  };
}

/** S01 to S26, or only the ones named. */
export async function* runAcceptance(
  only: string[] | undefined,
  bench: Bench,
): AsyncGenerator<AcceptanceRecord> {
  const known = [...SCENARIOS.map(({ id }) => id), 'S26'];
  const wanted = only ?? known;
  if (wanted.length === 0 || wanted.some((id) => !known.includes(id)))
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      '--only takes ids from S01 to S26, with commas between them.',
    );

  let shared: Promise<Instance> | undefined;
  const sharedInstance = (): Promise<Instance> => {
    shared ??= bench.parts().then((parts) => openInstance(parts, {}, bench.lifetime));
    return shared;
  };
  for (const scenario of SCENARIOS.filter(({ id }) => wanted.includes(id)))
    yield await runScenario(scenario, bench, sharedInstance);
  if (wanted.includes('S26')) yield await runModels(bench);
}
