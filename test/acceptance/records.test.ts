import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, inject, onTestFinished, test } from 'vitest';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { startProxy } from '../../src/evaluation/acceptance/proxy.js';
import { runScenario } from '../../src/evaluation/acceptance/run-acceptance.js';
import { saveRecords } from '../../src/evaluation/acceptance/save-records.js';
import { BOTH_PAGES, GOOD_REPORT, KEY, startScriptedModel } from '../eval/scripted.js';
import { startShipwatch, testLifetime } from '../support/harness.js';

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'shipwatch-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** With no key of whoever runs the tests, and the presets on a server of our own, no real model can be called. */
async function cli(args, variables = {}) {
  const calls = [];
  const url = await startProxy((request) => {
    calls.push(request.url);
    return null;
  }, testLifetime());
  const presets = { OPENAI_API_KEY: '', OPENAI_BASE_URL: url, DEEPSEEK_API_KEY: '', DEEPSEEK_BASE_URL: url };
  const env = { ...presets, ...variables };
  const cwd = newFolder();
  const { exitCode, stdout } = await execa(process.execPath, [BUILT_CLI, ...args, '--json'], {
    cwd,
    env,
    reject: false,
  });
  expect(calls).toEqual([]);
  const summary = JSON.parse(stdout);
  return {
    exitCode,
    summary,
    records: summary.records?.map(({ file }) => JSON.parse(readFileSync(file, 'utf8'))),
  };
}

test('acceptance writes a record with raw evidence for each scenario, and a page; S26 needs a key', async () => {
  const { exitCode, summary, records } = await cli(['acceptance', '--only', 'S25,S26']);
  expect({ exitCode, ...summary }).toMatchObject({ exitCode: 0, pass: 1, fail: 0, not_run: 1 });
  expect(records).toMatchObject([
    {
      scenario: 'S25',
      verdict: 'pass',
      model: 'none',
      environment: { lock_file_sha256: expect.stringMatching(/^\w{64}$/) },
    },
    {
      scenario: 'S26',
      verdict: 'not_run',
      review: { cause: expect.stringContaining('DEEPSEEK_API_KEY is not set') },
    },
  ]);
  expect(records[0].happened[0]).toMatchObject({ kind: 'http', status: 200, body: { total: 3 } });
  expect(readFileSync(summary.page, 'utf8')).toMatch(/\| S25 \| pass \|.*\| S26 \| not_run \|/s);
});

test('a scenario fails if a check does, or if it checks nothing; and no secret reaches the files', async () => {
  const lifetime = testLifetime();
  const shipwatch = await startShipwatch(lifetime);
  const { workflow_id } = await shipwatch.investigate();
  const signal = await shipwatch.approver('prepareSignal', { workflow_id });
  const link = await shipwatch.approver('createConsoleLink', {});
  const secrets = [
    shipwatch.admin_token,
    signal.approve.input.proof,
    new URL(link.url).searchParams.get('code'),
  ];

  const bench = { parts: async () => inject('parts'), describe: async () => ({}), lifetime };
  const runs = {
    leaky: async (stage) => stage.check('it is empty', [shipwatch.admin_token, link, signal], []),
    idle: async () => {},
  };
  async function* records() {
    for (const [id, run] of Object.entries(runs))
      yield await runScenario(
        { id, purpose: id, expected: '', writes: null, run },
        bench,
        async () => shipwatch,
      );
  }
  const folder = newFolder();
  const summary = await saveRecords(folder, records(), () => {});
  expect(summary).toMatchObject({ pass: 0, fail: 2 });
  const written = [
    JSON.stringify(summary),
    ...readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8')),
  ];
  expect(written.join()).toContain('[masked]');
  for (const secret of secrets) expect(written.join().replaceAll('\\', '')).not.toContain(secret);
});

test('eval with no key calls nothing: every verdict is not_run, and the status is 3', async () => {
  expect(await cli(['eval'])).toMatchObject({ exitCode: 3, summary: { pass: 0, fail: 0, not_run: 20 } });
});

test("eval saves a scripted endpoint's trace and grade, and does not count it", async () => {
  const url = await startScriptedModel([...BOTH_PAGES, GOOD_REPORT.en], testLifetime());
  const args = ['eval', '--base-url', url, '--model', 'any', '--case', 'S26', '--lang', 'en'];
  const { exitCode, records } = await cli(args, { SHIPWATCH_EVAL_KEY: KEY });
  const [{ verdict, model, checks, happened }] = records;
  expect({ exitCode, verdict, model }).toEqual({
    exitCode: 3,
    verdict: 'not_run',
    model: `scripted, at ${url}`,
  });
  expect(new Set(checks.map(({ held }) => held))).toEqual(new Set([true]));
  expect(happened.messages[0].content).toContain('Never approve');
  expect(happened.answers).toEqual([GOOD_REPORT.en]);
});

test.for([
  ['acceptance', '--only', 'S99'],
  ['eval', '--case', 'other'],
  ['eval', '--model', 'any'],
  ['eval', '--judge-model', 'any'],
  ['eval', 'review', 'no-such.json'],
])('%s %s %s is wrong use', async (args) => {
  expect(await cli(args)).toMatchObject({ exitCode: 2, summary: { code: 'VALIDATION_FAILED' } });
});
