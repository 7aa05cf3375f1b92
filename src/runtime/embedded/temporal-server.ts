import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Lifetime } from '../lifetime.js';
import { freePort } from './ports.js';
import {
  childServer,
  commandLineOf,
  hasEnded,
  keepRunning,
  runningPid,
  type Server,
  writePidFile,
} from './processes.js';

const START_WITHIN_MS = 60_000;
const UI_PORT_OFFSET = 1000;
/** On macOS only `fullfsync` empties the drive's cache. Elsewhere SQLite ignores it. */
const PRAGMAS = ['journal_mode=WAL', 'synchronous=FULL', 'fullfsync=ON'];

const SERVER_SETTINGS = [
  'matching.enableFairness=true',
  // By default a shard hands out new tasks only 20 times a second, and this server has one shard.
  'history.transferProcessorMaxPollRPS=1000',
];

export interface TemporalServerOptions {
  program: string;
  dataDir: string;
  namespace: string;
  /** Tried first. 0 takes any. */
  port: number;
}

export const stateFile = (dataDir: string): string => join(dataDir, 'temporal.db');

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
): Promise<Server> {
  const logFile = join(dataDir, 'temporal.log');
  const output = openSync(logFile, 'w');
  const flags = {
    'db-filename': stateFile(dataDir),
    ip: '127.0.0.1',
    port,
    'ui-port': uiPort,
    namespace,
    'log-level': 'error',
  };
  const args = ['server', 'start-dev', ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)];
  args.push(...PRAGMAS.map((pragma) => `--sqlite-pragma=${pragma}`));
  args.push(...SERVER_SETTINGS.map((setting) => `--dynamic-config-value=${setting}`));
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
      return childServer(child, { signal: 'SIGTERM', withinMs: 2000, thenSignal: 'SIGKILL' });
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
  await keepRunning('Temporal', () => launch(options, port, uiPort), lifetime);
  return { address: `127.0.0.1:${port}`, ui: `http://127.0.0.1:${uiPort}` };
}
