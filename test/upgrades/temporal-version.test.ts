import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { outcomesIn, resumed } from '../support/delivery-suite.js';
import { databaseVariables, spawnShipwatch, testLifetime } from '../support/harness.js';

// The folders of earlier releases, which record no version, take the same road on the embedded database.
test('under another version of Temporal, waiting work goes on and the old state file is never opened', async () => {
  const lifetime = testLifetime();
  const variables = await databaseVariables();
  const environment = throwAwayFolder({ settings: { verify_tickets: false }, variables }, lifetime);
  const before = await spawnShipwatch(environment, lifetime);
  const approved = await before.approved();
  await before.kill('SIGTERM');

  const newer = join(environment.cwd, 'temporal');
  const script = `[ "$1" = --version ] && exec echo "temporal version 9.0.0 (Server 9.0.0, UI 9)"
exec "${inject('parts').temporalProgram}" "$@"`;
  writeFileSync(newer, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  writeFileSync(join(environment.dataDir, 'temporal.db'), 'a layout that the newer one cannot read');
  environment.variables.SHIPWATCH_TEMPORAL_BIN = newer;

  const after = await spawnShipwatch(environment, lifetime);
  expect(outcomesIn(await resumed(after, approved))).toEqual(['created', 'created', 'created']);
  expect(readFileSync(join(environment.dataDir, 'temporal.old.db'), 'utf8')).toContain('cannot read');
  await after.kill('SIGTERM');
  expect((await spawnShipwatch(environment, lifetime)).output()).not.toContain('Building it again');
});
