import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ShipwatchError } from '../../domain/common/errors.js';
import { type Lifetime, within } from '../lifetime.js';
import { freePort, runningPid, writePidFile } from './processes.js';

const START_WITHIN_MS = 60_000;
const UI_PORT_OFFSET = 1000;

export interface TemporalServerOptions {
  program: string;
  dataDir: string;
  namespace: string;
  /** Tried first. 0 takes any. */
  port: number;
}

/** A killed shipwatch leaves its Temporal server running, on our files. */
async function killLeftover(pidFile: string): Promise<void> {
  const pid = await runningPid(pidFile);
  if (pid) process.kill(pid, 'SIGKILL');
  while (await runningPid(pidFile)) await sleep(20);
}

const hasEnded = (child: ChildProcess): boolean => child.exitCode !== null || child.signalCode !== null;

async function launch(
  { program, dataDir, namespace }: TemporalServerOptions,
  port: number,
  uiPort: number,
): Promise<ChildProcess> {
  const logFile = join(dataDir, 'temporal.log');
  const output = openSync(logFile, 'w');
  const flags = {
    'db-filename': join(dataDir, 'temporal.db'),
    'sqlite-pragma': 'journal_mode=WAL',
    ip: '127.0.0.1',
    port,
    'ui-port': uiPort,
    namespace,
    'log-level': 'error',
  };
  const args = ['server', 'start-dev', ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)];
  const child = spawn(program, args, { stdio: ['ignore', output, output] });
  closeSync(output);
  await once(child, 'spawn');
  writePidFile(join(dataDir, 'temporal.pid'), child.pid ?? 0, flags['db-filename']);

  // It prints its addresses once it answers.
  const deadline = Date.now() + START_WITHIN_MS;
  while (!hasEnded(child) && Date.now() < deadline) {
    if (
      readFileSync(logFile, 'utf8').includes(`:${uiPort}`) &&
      !/^Error/m.test(readFileSync(logFile, 'utf8'))
    )
      return child;
    await sleep(25);
  }
  child.kill('SIGKILL');
  const lastLine = readFileSync(logFile, 'utf8').trim().split('\n').at(-1);
  throw new ShipwatchError(
    'UNAVAILABLE',
    `The Temporal server did not start: ${lastLine} (more in ${logFile}).`,
  );
}

/** Runs Temporal's dev server on loopback, with its state in the data folder, and starts it again if it dies. */
export async function startTemporalServer(
  options: TemporalServerOptions,
  lifetime: Lifetime,
): Promise<{ address: string; ui: string }> {
  await killLeftover(join(options.dataDir, 'temporal.pid'));
  const port = await freePort(options.port);
  const uiPort = await freePort(options.port && options.port + UI_PORT_OFFSET);
  let running = launch(options, port, uiPort);
  await running;
  lifetime.onStop(async () => {
    const child = await running;
    if (hasEnded(child)) return;
    const exited = once(child, 'exit');
    child.kill('SIGTERM');
    if (!(await within(2000, exited))) child.kill('SIGKILL');
    await exited;
  });
  lifetime.every(500, 'restart the Temporal server', async () => {
    const child = await running.catch(() => undefined);
    if ((child && !hasEnded(child)) || lifetime.isStopping) return;
    lifetime.log.warn('The Temporal server ended. Starting it again');
    running = launch(options, port, uiPort);
    await running;
  });
  return { address: `127.0.0.1:${port}`, ui: `http://127.0.0.1:${uiPort}` };
}
