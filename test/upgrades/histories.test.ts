import { readFileSync } from 'node:fs';
import { Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../migrations/index.js';
import { createLog } from '../../src/runtime/log.js';
import { builtFile } from '../../src/runtime/package.js';
import { installRuntime } from '../../src/runtime/temporal/worker.js';
import { readFixture, readLines, releases } from './releases.js';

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

/** The workflows of a release that lacks the latest such migration are started again, and are never replayed. */
const lastRestart = Object.keys(MIGRATIONS).findLast((name) =>
  MIGRATIONS[name].includes('set restart_workflows'),
);
const isReplayed = (release) => lastRestart in JSON.parse(readFixture(release, 'migrations.json'));

test.each(releases().filter((release) => !isReplayed(release)))(
  'the workflows of %s do need their restart',
  async (release) => {
    const results = await replay(built, readLines(release, 'histories.jsonl'));
    expect(results.map(({ error }) => error?.name)).toContain('DeterminismViolationError');
  },
);

test.each(releases().filter(isReplayed))(
  'every workflow that %s left in Temporal replays on this code',
  async (release) => {
    const histories = readLines(release, 'histories.jsonl');
    expect(await replay(built, histories)).toEqual(histories.map(({ workflowId }) => ({ workflowId })));
  },
);
