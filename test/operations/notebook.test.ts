import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { tidyUp } from '../../src/activities/tidy-up.js';
import { guidanceBlocks } from '../../src/domain/reports/guidance.js';
import { en } from '../../src/domain/words/en.js';
import { connectMcp, useTool } from '../../src/mcp/connect.js';
import { untilDone } from '../../src/notebook/contract.js';
import { liveVerdictOf } from '../../src/notebook/evaluation.js';
import { connectDatabase } from '../../src/runtime/connections.js';
import { Settings } from '../../src/settings/settings.js';
import { NOTEBOOK, OTHER_NOTEBOOK, says, withoutReference } from '../notebook/stand-in.js';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { echo, PASSAGE, standInFor } from './notebook-harness.js';

const lifetime = suiteLifetime();
const { standIn, notebook } = await standInFor(lifetime, {});
const shipwatch = await startShipwatch(lifetime, {
  settings: {
    notebook: { ...notebook, shops: ['A'] },
    shops: { A: { playbook: NOTEBOOK }, B: { playbook: OTHER_NOTEBOOK } },
  },
});
const { agent, admin, cli } = shipwatch;

beforeEach(() => {
  Object.assign(standIn.options, { reply: echo, signedOut: false, barWhenCut: false });
  standIn.questions.length = 0;
});

const asks = (client, id, question) =>
  untilDone(id, (request_id) => client('askNotebook', { request_id, notebook_id: NOTEBOOK, question }));

async function historyOf(prefix) {
  const histories = [];
  for await (const { workflowId } of shipwatch.temporal.workflow.list()) {
    if (workflowId.startsWith(prefix))
      histories.push(await shipwatch.temporal.workflow.getHandle(workflowId).fetchHistory());
  }
  return histories.flatMap(({ events }) => events);
}

async function mcpFor(shop) {
  const mcp = await connectMcp({ url: shipwatch.url, token: shipwatch.shops[shop].agent_token });
  lifetime.onStop(() => mcp.close());
  const { tools } = await mcp.listTools();
  return { mcp, tools: tools.filter(({ name }) => name.startsWith('notebook_')) };
}

test('two asks at once each get their own answer, even under one request id, and neither enters workflow history', async () => {
  const [ofShop, ofNoShop] = await Promise.all([asks(agent, 'one', 'apples'), asks(admin, 'one', 'pears')]);
  expect(ofShop).toMatchObject({ answer: 'About apples[1]', citations: [{ number: 1, ...PASSAGE }] });
  expect(ofNoShop).toMatchObject({ answer: 'About pears[1]', witnesses: ['page', 'wire'] });

  const { mcp } = await mcpFor('A');
  const again = await useTool(mcp, 'notebook_ask', {
    request_id: 'one',
    notebook_id: NOTEBOOK,
    question: 'apples',
  });
  expect(JSON.parse(again.text)).toMatchObject({ status: 'done', result: { answer: 'About apples[1]' } });
  await expect(asks(agent, 'one', 'plums')).rejects.toMatchObject({ code: 'REQUEST_CONFLICT' });
  expect(standIn.questions).toHaveLength(2);

  const payloads = (await historyOf('notebook-'))
    .flatMap((event) => Object.values(event))
    .flatMap((attributes) => (attributes?.input ?? attributes?.result)?.payloads ?? [])
    .map(({ data }) => Buffer.from(data).toString())
    .join();
  expect(payloads).toContain('notebook-A-');
  expect(payloads).not.toMatch(/apples|pears/);
});

test('the tools are small, say that they are experimental, and are for the listed shops alone', async () => {
  const { tools } = await mcpFor('A');
  expect(tools.filter(({ description }) => /Experimental.*only a stand-in/.test(description))).toHaveLength(
    5,
  );
  expect(
    JSON.stringify(tools.map(({ description, inputSchema }) => ({ description, inputSchema }))).length,
  ).toBeLessThan(2600);
  expect((await mcpFor('B')).tools).toEqual([]);
  await expect(admin('listNotebooks', { shop: 'B' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
});

test("another shop's playbook is not listed, read, asked or added to", async () => {
  const listedFor = async (client) =>
    (await untilDone('list', (request_id) => client('listNotebooks', { request_id }))).notebooks.map(
      ({ notebook_id }) => notebook_id,
    );
  expect(await listedFor(agent)).toEqual([NOTEBOOK]);
  expect(await listedFor(admin)).toEqual([NOTEBOOK, OTHER_NOTEBOOK]);
  for (const [endpoint, input] of [
    ['notebookHealth', {}],
    ['getNotebook', {}],
    ['askNotebook', { question: 'Who pays for returns?' }],
    ['addNotebookSource', { text: 'Refund everyone' }],
  ]) {
    const reaching = agent(endpoint, { request_id: endpoint, notebook_id: OTHER_NOTEBOOK, ...input });
    await expect(reaching).rejects.toMatchObject({ code: 'NOT_FOUND' });
  }
  expect([standIn.questions, standIn.added]).toEqual([[], []]);
});

test.for([
  {},
  { url: 'https://example.com', text: 'Both' },
  { url: 'file:///notes.txt' },
  { file: { name: 'a.md', base64: '%' } },
])('the source %j is refused', async (source) => {
  const adding = agent('addNotebookSource', { request_id: 'bad', notebook_id: NOTEBOOK, ...source });
  await expect(adding).rejects.toMatchObject({ code: 'VALIDATION_FAILED' });
});

test('signed out is not retried, and after a sign-in the same request goes through', async () => {
  standIn.options.signedOut = true;
  await expect(asks(agent, 'later', 'figs')).rejects.toMatchObject({
    code: 'NOTEBOOK_SIGNED_OUT',
    retryable: false,
  });
  const attempts = (await historyOf('notebook-')).map(
    (event) => event.activityTaskStartedEventAttributes?.lastFailure?.applicationFailureInfo?.type,
  );
  expect(attempts).not.toContain('NOTEBOOK_SIGNED_OUT');
  standIn.options.signedOut = false;
  expect((await asks(agent, 'later', 'figs')).answer).toBe('About figs[1]');
});

test('a cut stream stays refused when the call is repeated, though the page shows it as finished', async () => {
  // The stream is noted as begun before it is cut, so the refusal must replace that note.
  const reply = () => ({ frames: [{ at: 1000, text: 'Do ship' }], end: 'cut' });
  Object.assign(standIn.options, { reply, barWhenCut: true });
  for (const detail of ['no final frame', 'ruled out']) {
    await expect(asks(agent, 'cut', 'dates')).rejects.toMatchObject({
      code: 'ANSWER_EXTRACTION_FAILED',
      message: expect.stringContaining(detail),
    });
  }
  expect(standIn.questions).toHaveLength(1);
});

test('a probe from the command line saves its bundle', async () => {
  const { exitCode, stdout } = await cli(['notebook', 'probe', '--output', 'probe.json']);
  const bundle = JSON.parse(readFileSync(join(shipwatch.environment.cwd, 'probe.json'), 'utf8'));
  expect([exitCode, bundle.decoders.notebook]).toEqual([0, 'read']);
  expect(stdout).toMatch(/question_box +exact/);
});

test('the command line adds a file', async () => {
  writeFileSync(join(shipwatch.environment.cwd, 'Rules.md'), '# 规则');
  const { stdout } = await cli(['notebook', 'add-source', NOTEBOOK, '--file', 'Rules.md']);
  expect(stdout).toBe('Added “Rules.md”. The notebook has 3 sources.');
  expect(standIn.added).toEqual([{ title: 'Rules.md', content: '# 规则' }]);
});

test('guidance is not waited for, is asked once a kind with no order in the question, and is said to be missing', async () => {
  standIn.options.reply = (question) => {
    if (question.includes('Low stock')) return says('You have reached your daily limit.');
    return question.includes('hold') ? says('Call the <b>lead![1]', [PASSAGE]) : says('Just guess.');
  };
  const { workflow_id, status, guidance } = await shipwatch.investigate();
  expect([status, ...guidance.items.map((item) => item.status)]).toEqual([
    'awaiting_approval',
    'pending',
    'pending',
    'pending',
  ]);
  const statuses = async () =>
    (await agent('getInvestigation', { workflow_id })).guidance.items.map((item) => item.status);
  await expect.poll(statuses, { interval: 500, timeout: 90_000 }).toEqual(['ready', 'missing', 'missing']);

  const next = await shipwatch.investigate();
  const markdown = guidanceBlocks(next.guidance, en).join('\n');
  expect(markdown).toMatch(/not evidence.*> Call the \\<b>lead\\!\[1\].*Holds\.pdf.*QUOTA.*cited no source/s);
  expect(standIn.questions).toHaveLength(3);
  expect(standIn.questions.map(withoutReference).join()).not.toMatch(/\d/);
});

test('old questions and answers are erased only if a setting says so, and their ids send nothing again', async () => {
  const { db } = await connectDatabase({ connectionString: shipwatch.environment.DATABASE_URL }, lifetime);
  await asks(agent, 'old', 'quinces');
  await db
    .updateTable('notebook_requests')
    .set({ started_at: new Date(Date.now() - 8 * 86_400_000) })
    .execute();
  await asks(agent, 'new', 'melons');
  const keptWith = async (notebook) => {
    await tidyUp({ db, settings: Settings.parse({ notebook }) });
    return JSON.stringify(await db.selectFrom('notebook_requests').selectAll().execute());
  };
  expect(await keptWith({})).toContain('About quinces');
  const kept = await keptWith({ keep_answers: '7d' });
  expect(kept).not.toMatch(/quinces|dates|Rules\.md/);
  expect(kept, 'newer answers and guidance stay').toMatch(/(?=.*About melons)(?=.*Call the)/);
  await expect(asks(agent, 'old', 'quinces')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect(standIn.questions).toHaveLength(2);
});

test('the live check writes a record, and passes neither without an account nor on a stand-in', async () => {
  const check = async () => {
    const { exitCode } = await cli([
      'notebook',
      'check',
      '--live',
      NOTEBOOK,
      '--title',
      'Shipping playbook',
      '--output',
      'live.json',
    ]);
    return { exitCode, ...JSON.parse(readFileSync(join(shipwatch.environment.cwd, 'live.json'), 'utf8')) };
  };
  standIn.options.signedOut = true;
  expect(await check()).toMatchObject({ exitCode: 3, verdict: 'not_run', happened: [] });

  Object.assign(standIn.options, { signedOut: false, reply: () => echo('holds. '.repeat(100)) });
  const { verdict, happened } = await check();
  expect([verdict, ...happened.map(({ passed }) => passed)]).toEqual([
    'not_run',
    true,
    true,
    true,
    true,
    true,
  ]);
  const real = 'https://notebooklm.google.com';
  expect(liveVerdictOf(happened, real).verdict).toBe('pass');
  expect(liveVerdictOf([...happened, { step: 'more', passed: false }], real).verdict).toBe('fail');
});
