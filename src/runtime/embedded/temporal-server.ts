import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Lifetime } from '../lifetime.js';
import { writePrivateJson } from '../private-file.js';
import { freePort } from './ports.js';
import { commandLineOf, hasEnded, keepRunning, runningPid, writePidFile } from './processes.js';

const START_WITHIN_MS = 60_000;
const UI_PORT_OFFSET = 1000;

export interface TemporalServerOptions {
  program: string;
  dataDir: string;
  namespace: string;
  /** Tried first. 0 takes any. */
  port: number;
}

const stateFile = (dataDir: string): string => join(dataDir, 'temporal.db');
const newMark = (dataDir: string): string => join(dataDir, 'temporal.new');

/** Whether Temporal begins with nothing. A mark keeps that true across a kill, until `markFilled`. */
export function beginsEmpty(dataDir: string): boolean {
  if (!existsSync(stateFile(dataDir))) writePrivateJson(newMark(dataDir), {});
  return existsSync(newMark(dataDir));
}

export const markFilled = (dataDir: string): void => rmSync(newMark(dataDir), { force: true });

/** A killed shipwatch leaves its Temporal server running, on our files. */
export async function killLeftoverTemporal(dataDir: string): Promise<void> {
  const pidFile = join(dataDir, 'temporal.pid');
  const pid = await runningPid(pidFile);
  // In a copy of a folder, the file names the server of the original.
  if (!pid || !(await commandLineOf(pid)).includes(stateFile(dataDir))) return;
  process.kill(pid, 'SIGKILL');
  while (await runningPid(pidFile)) await sleep(20);
}

async function launch(
  { program, dataDir, namespace }: TemporalServerOptions,
  port: number,
  uiPort: number,
): Promise<ChildProcess> {
  const logFile = join(dataDir, 'temporal.log');
  const output = openSync(logFile, 'w');
  const flags = {
    'db-filename': stateFile(dataDir),
    'sqlite-pragma': 'journal_mode=WAL',
    ip: '127.0.0.1',
    port,
    'ui-port': uiPort,
    namespace,
    'log-level': 'error',
  };
  const args = ['server', 'start-dev', ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)];
  args.push('--sqlite-pragma=synchronous=FULL');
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
  await killLeftoverTemporal(options.dataDir);
  const port = await freePort(options.port);
  const uiPort = await freePort(options.port && options.port + UI_PORT_OFFSET);
  const stop = { signal: 'SIGTERM', withinMs: 2000, thenSignal: 'SIGKILL' } as const;
  await keepRunning('Temporal', () => launch(options, port, uiPort), stop, lifetime);
  return { address: `127.0.0.1:${port}`, ui: `http://127.0.0.1:${uiPort}` };
}
