import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { startShipwatch, testLifetime } from '../support/harness.js';

test('promtool takes the alert rules, and each fires when it should and not before', async () => {
  expect((await execa('promtool', ['check', 'rules', 'docs/alerts.yml'])).stdout).toContain('7 rules');
  expect((await execa('promtool', ['test', 'rules', 'test/tools/alerts.yml'])).stdout).toContain('SUCCESS');
});

test("/metrics parses, with the Temporal SDK's metrics and each of ours that a rule names", async () => {
  const { url, admin_token, investigate } = await startShipwatch(testLifetime());
  await investigate();
  const input = await (
    await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${admin_token}` } })
  ).text();
  // Status 3 is advice on names, which Node's and Temporal's metrics get. Status 1 is text that does not parse.
  expect([0, 3]).toContain(
    (await execa('promtool', ['check', 'metrics'], { input, reject: false })).exitCode,
  );
  expect(input).toMatch(
    /^temporal_request\{.*PollWorkflowTaskQueue|^temporal_worker_task_slots_available\{/m,
  );
  for (const name of readFileSync('docs/alerts.yml', 'utf8').match(/shipwatch_\w+/g))
    expect(input).toContain(`# TYPE ${name.replace(/_count$/, '')} `);
});
