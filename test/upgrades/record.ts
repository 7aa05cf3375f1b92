// `npm run record-release`: records what this version offers and what it stores, for later ones to honour.
// It adds the parts that the version's folder lacks, and never overwrites a file.
import '../../src/notebook/add-on.js';
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Client } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { execa } from 'execa';
import { setUp } from '../../scripts/set-up.js';
import { createClient } from '../../src/client/client.js';
import type { LocalServer } from '../../src/domain/shops/access.js';
import { newNamespace, quietLifetime, throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { launchServe } from '../../src/evaluation/acceptance/process.js';
import { startSharedParts } from '../../src/evaluation/acceptance/shared-parts.js';
import * as notebookWorkflows from '../../src/notebook/workflows.js';
import { readEnvironment } from '../../src/runtime/environment.js';
import { allStarted } from '../../src/runtime/lifetime.js';
import { VERSION } from '../../src/runtime/package.js';
import * as workflows from '../../src/workflows/index.js';
import { until } from '../chaos/processes.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { echo, standInFor } from '../operations/notebook-harness.js';
import { startWooCommerce } from '../sources/live/woocommerce-stand-in.js';
import { listen } from '../support/listen.js';
import { postgresPrograms, query, startPostgres } from '../support/postgres.js';
import { ARCHIVE, recordDataFolder, requireNeutralMachine } from './data-folder.js';
import {
  chaseAndAnswer,
  decideEveryWay,
  getBlocked,
  runOutOfTime,
  syncAndSweep,
  useTheRest,
  workAsATeam,
} from './paths.js';
import { FIXTURES, migrationHashes } from './releases.js';
import { surfaceOf, surfaceSettings } from './surface.js';

/** Takes out what names this machine and its folders. A replay reads none of it. */
function scrub(key: string, value) {
  if (key === 'identity' || key === 'stackTrace') return undefined;
  return typeof value === 'string' ? value.replaceAll(`@${hostname()}`, '@host') : value;
}

async function historiesOf(temporal: Client) {
  const histories = [];
  for await (const { workflowId, runId, type } of temporal.workflow.list()) {
    const history = await temporal.workflow.getHandle(workflowId, runId).fetchHistory();
    histories.unshift({ workflowId, type, history: JSON.parse(historyToJSON(history), scrub) });
  }
  const missing = [...Object.keys(workflows), ...Object.keys(notebookWorkflows)].filter(
    (name) => !histories.some(({ type }) => type === name),
  );
  assert.deepEqual(missing, [], 'These workflows did not run. Add them to paths.ts.');
  return histories.map((each) => JSON.stringify(each)).join('\n');
}

const EMPTY_AT_REST = ['follow_up_requests'];

async function dumpOf({ url }) {
  const tables = await query(url, "select tablename from pg_tables where schemaname = 'public'");
  for (const { tablename } of tables.filter(({ tablename }) => !EMPTY_AT_REST.includes(tablename))) {
    const rows = await query(url, `select from ${tablename} limit 1`);
    assert(rows.length > 0, `The table ${tablename} is empty. Fill it in paths.ts.`);
  }
  const { stdout } = await execa(join((await postgresPrograms()).folder, 'pg_dump'), [
    '--inserts',
    '--no-owner',
    '--no-privileges',
    url,
  ]);
  // Comments, psql's own commands, and settings that an older server may not know.
  return stdout.replace(/^(--.*|\\(un)?restrict .*|SET .*|)\n/gm, '');
}

/** Calls with the facts in their answers, which every later release must give too. Wording may change. */
async function answersOf({ url, admin_token }: LocalServer) {
  const admin = createClient(() => ({ url, token: admin_token }));
  const isWording =
    /^(next_step|console_url|guidance|summary|advice|open_questions|rule|warnings|markdown|stale|subject|text|next_at|overdue_hours)$/;
  const answers = [];
  async function ask(name, input: object) {
    const answer = await admin(name, input);
    const facts = JSON.stringify(answer, (key, value) => (isWording.test(key) ? undefined : value));
    answers.push(`{"name":"${name}","input":${JSON.stringify(input)},"answer":${facts}}`);
    return answer;
  }
  await ask('listTokens', {});
  for (const { id: shop } of (await ask('listShops', {})).items) {
    for (const name of ['listTickets', 'listSweeps']) await ask(name, { shop });
    for (const { workflow_id } of (await ask('listInvestigations', { shop })).items)
      await ask('getInvestigation', { workflow_id });
    for (const { workflow_id } of (await ask('listChases', { shop })).items)
      await ask('getChase', { workflow_id });
  }
  await ask('listOverdue', { shop: 'A', as_of: '2026-10-11T12:00:00+08:00', with_evidence: true });
  return answers.join('\n');
}

async function recordHistoriesAndDatabase(parts, lifetime) {
  const [postgres, desk, woo, { notebook }, site] = await allStarted([
    startPostgres(lifetime),
    startWebhookReceiver(),
    startWooCommerce(),
    standInFor(lifetime, { reply: echo }),
    listen((_request, _body, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end('Paid'),
    ),
  ]);
  for (const { close } of [desk, woo, site]) lifetime.onStop(close);
  woo.add(1);
  const notices = [desk.settings];
  const settings = {
    notebook,
    sites: { erp: { origin: site.url, paths: ['/'] } },
    shops: {
      B: { desk: desk.settings, notices, raise_after: '1s' },
      live: { source: woo.settings, notices },
    },
  };
  const { temporal, variables } = await newNamespace(parts.temporalAddress, lifetime);
  const everything = { ...variables, ...desk.env, ...woo.env, DATABASE_URL: postgres.url };
  const secret = { SHIPWATCH_SECRET: 'the secret of a recorded release' };
  const serveWith = (more: object) =>
    launchServe(
      throwAwayFolder(
        { settings: { ...settings, ...more }, variables: { ...everything, ...secret } },
        lifetime,
      ),
      lifetime,
    );

  const hasty = await serveWith({ approval: { expires_after: '6s' } });
  await runOutOfTime(hasty);
  await hasty.kill('SIGTERM');
  const server = await serveWith({});
  await decideEveryWay(server, (id, name) => temporal.workflow.getHandle(id).signal(name));
  await getBlocked(server, desk.proxy);
  await syncAndSweep(server);
  await useTheRest(server);
  await workAsATeam(server);
  await chaseAndAnswer(server);
  await temporal.schedule.getHandle('chores').trigger();
  await until(
    async () =>
      (await temporal.workflow.count("WorkflowType='chores' AND ExecutionStatus='Completed'")).count > 0,
  );

  return {
    'answers.jsonl': await answersOf(server),
    'histories.jsonl': await historiesOf(temporal),
    'database.sql': await dumpOf(postgres),
    'migrations.json': JSON.stringify(migrationHashes(), null, 2),
  };
}

/** `serve` as on a first run: it makes its own database, and starts its own Temporal. */
function serveEmbedded(options, lifetime) {
  const environment = throwAwayFolder(options, lifetime);
  return launchServe(environment, lifetime);
}

async function recordSurface(_parts, lifetime) {
  const surface = await surfaceOf(await serveEmbedded(await surfaceSettings(lifetime), lifetime));
  return Object.fromEntries(
    Object.entries(surface).map(([name, facts]) => [`${name}.txt`, facts.join('\n')]),
  );
}

/** Each part, under the name of a file that it writes. */
const RECORDERS = {
  'histories.jsonl': recordHistoriesAndDatabase,
  'routes.txt': recordSurface,
  [ARCHIVE]: (parts, lifetime) =>
    recordDataFolder((options) => serveEmbedded(options, lifetime), parts.temporalProgram, lifetime),
};

const folder = join(FIXTURES, VERSION);
const missing = Object.keys(RECORDERS).filter((name) => !existsSync(join(folder, name)));
if (missing.length === 0) console.log(`${VERSION} is already recorded.`);
if (missing.includes(ARCHIVE)) requireNeutralMachine();
setUp();
for (const part of missing) {
  const lifetime = quietLifetime();
  try {
    const parts = await startSharedParts(readEnvironment(), console.error, lifetime);
    const files = await RECORDERS[part](parts, lifetime);
    mkdirSync(folder, { recursive: true });
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(folder, name), typeof content === 'string' ? `${content}\n` : content, {
        flag: 'wx',
      });
      console.log(`Recorded ${join(folder, name)}`);
    }
  } finally {
    await lifetime.stop();
  }
}
