import { readFileSync } from 'node:fs';
import { Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';
import { createLog } from '../../src/runtime/log.js';
import { builtFile } from '../../src/runtime/package.js';
import { installRuntime } from '../../src/runtime/temporal-worker.js';
import { readLines, releases } from './releases.js';

installRuntime(createLog('silent'));
const built = readFileSync(builtFile('workflows.js'), 'utf8');

async function replay(code: string, histories) {
  const results = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(
    { workflowBundle: { code } },
    histories,
  ))
    results.push({ workflowId, error });
  return results;
}

test.each(releases())('every workflow that %s left in Temporal replays on this code', async (release) => {
  const histories = readLines(release, 'histories.jsonl');
  expect(await replay(built, histories)).toEqual(histories.map(({ workflowId }) => ({ workflowId })));
});

test('so does an investigation that this release started, and that a worker of 0.1.0 ran', async () => {
  const histories = readLines('0.1.0', 'histories.jsonl').filter(({ type }) => type === 'investigation');
  for (const { history } of histories) {
    const [input] = history.events[0].workflowExecutionStartedEventAttributes.input.payloads;
    input.data = btoa(
      JSON.stringify({ ...JSON.parse(atob(input.data)), searchable: true, raise_after_ms: 1000 }),
    );
  }
  expect(await replay(built, histories)).toEqual(histories.map(({ workflowId }) => ({ workflowId })));
});

test('a replay fails once a step is taken out of the workflow', async () => {
  const changed = built.replace('status = await waitForDecision(run)', "status = 'rejected'");
  expect(changed === built, 'the line to change is no longer in the bundle').toBe(false);
  const results = await replay(changed, readLines(releases()[0], 'histories.jsonl'));
  expect(results.map(({ error }) => error?.name)).toContain('DeterminismViolationError');
});
