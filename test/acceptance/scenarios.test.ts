import { expect, inject, test } from 'vitest';
import { openInstance } from '../../src/evaluation/acceptance/instance.js';
import { SCENARIOS } from '../../src/evaluation/acceptance/scenarios/index.js';
import { Stage } from '../../src/evaluation/acceptance/stage.js';
import { databaseVariables, suiteLifetime, testLifetime } from '../support/harness.js';

const parts = inject('parts');
const sharedLifetime = suiteLifetime();
let shared: ReturnType<typeof openInstance> | undefined;

test('the scenarios are S01 to S25, each once', () => {
  expect(SCENARIOS.map(({ id }) => id)).toEqual(
    Array.from({ length: 25 }, (_, index) => `S${String(index + 1).padStart(2, '0')}`),
  );
});

// The reading scenarios and S20 run on the embedded PostgreSQL. The other writers share a server.
test.for(SCENARIOS.map((scenario) => [scenario.id, scenario.purpose, scenario] as const))(
  '%s %s',
  { timeout: 180_000 },
  async ([, , { writes, run }]) => {
    const lifetime = testLifetime();
    const stage = new Stage(parts, lifetime, async () => {
      if (writes) return openInstance(parts, { variables: await databaseVariables() }, lifetime);
      shared ??= openInstance(parts, {}, sharedLifetime);
      return shared;
    });
    await run(stage);
    expect(stage.steps).toContainEqual(expect.objectContaining({ kind: 'check', held: true }));
  },
);
