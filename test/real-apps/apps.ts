// Real apps on loopback, each with a few records.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import { execa } from 'execa';
import { poll } from '../../src/browser/poll.js';
import { freePort } from '../../src/runtime/embedded/ports.js';
import { ensureTemporal } from '../../src/runtime/embedded/temporal-binary.js';
import { startTemporalServer } from '../../src/runtime/embedded/temporal-server.js';
import { readEnvironment } from '../../src/runtime/environment.js';
import type { Lifetime } from '../../src/runtime/lifetime.js';
import { startRedmine } from '../redmine/redmine.js';
import { serveComponentApps } from './component-apps.js';

const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));

async function installPython() {
  const venv = process.env.REAL_APPS_VENV ?? join(tmpdir(), 'shipwatch-real-apps');
  const python = join(venv, 'bin', 'python');
  if (!existsSync(python)) await execa('python3', ['-m', 'venv', venv]);
  await execa(python, ['-m', 'pip', 'install', '--quiet', '-r', here('requirements.txt')]);
  return python;
}

async function startTemporalUi(folder: string, lifetime: Lifetime) {
  const program = await ensureTemporal(readEnvironment(), console.error);
  const options = { program, dataDir: folder, namespace: 'default', port: 0 };
  const { address, ui } = await startTemporalServer(options, lifetime);
  const connection = await Connection.connect({ address });
  const { workflow } = new Client({ connection });
  for (const workflowId of ['order-2', 'order-10', 'order-30'])
    await workflow.start('shipOrder', { workflowId, taskQueue: 'warehouse' });
  await workflow.getHandle('order-10').terminate('out of stock');
  await connection.close();
  return ui;
}

export async function startApps(lifetime: Lifetime) {
  const folder = mkdtempSync(join(tmpdir(), 'shipwatch-apps-'));
  lifetime.onStop(() => rmSync(folder, { recursive: true, force: true }));
  const python = await installPython();
  const password = randomUUID();

  async function serve(argsFor: (port: string) => string[]) {
    const port = String(await freePort());
    const env = { TEST_PASSWORD: password, PYTHONDONTWRITEBYTECODE: '1' };
    const child = execa(python, argsFor(port), { cwd: folder, env, reject: false });
    lifetime.onStop(() => child.kill('SIGKILL'));
    const url = `http://127.0.0.1:${port}`;
    if (await poll(() => fetch(url).catch(() => undefined), { timeoutMs: 90_000 })) return url;
    child.kill('SIGKILL');
    throw new Error(`${argsFor(port).join(' ')} did not start:\n${(await child).stderr}`);
  }

  const quiet = ['--server.address=127.0.0.1', '--server.headless=true', '--browser.gatherUsageStats=false'];
  const [components, nicegui, django, streamlit, optuna, temporal, redmine] = await Promise.all([
    serveComponentApps(lifetime),
    serve((port) => [here('nicegui_shop.py'), port]),
    serve((port) => [here('django_shop.py'), port, folder]),
    serve((port) => ['-m', 'streamlit', 'run', here('streamlit_shop.py'), `--server.port=${port}`, ...quiet]),
    serve((port) => [here('optuna_studies.py'), port]),
    startTemporalUi(folder, lifetime),
    startRedmine(),
  ]);
  lifetime.onStop(redmine.close);
  for (const [subject, priority_id] of [
    ['Late order A-2', 2],
    ['Late order A-10', 3],
    ['订单A-30未发货', 4],
  ])
    await redmine.api('POST', '/issues.json', { issue: { project_id: 'orders', subject, priority_id } });

  const value = readFileSync(join(folder, 'session'), 'utf8');
  return {
    urls: { ...components, nicegui, django, streamlit, optuna, temporal, redmine: redmine.url },
    sessions: {
      django: { state: { cookies: [{ name: 'sessionid', value, domain: '127.0.0.1' }] }, user_name: 'clerk' },
      redmine: { state: await redmine.signIn(redmine.approver), user_name: 'approver' },
    },
    variables: { DJANGO_TOKEN: `Token ${password}`, REDMINE_KEY: redmine.env.REDMINE_KEY },
  };
}
