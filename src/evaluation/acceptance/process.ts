import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readLocalServer } from '../../client/local.js';
import type { LocalServer } from '../../domain/shops/access.js';
import { postgresFolder } from '../../runtime/embedded/database.js';
import { endPostgres } from '../../runtime/embedded/postgres-cluster.js';
import { runningPid } from '../../runtime/embedded/processes.js';
import type { Environment } from '../../runtime/environment.js';
import type { Lifetime } from '../../runtime/lifetime.js';
import { builtFile } from '../../runtime/package.js';

/** The built CLI, without the launcher that might rebuild it under a running test. */
export const BUILT_CLI = builtFile('src/main.js');

export interface RunningProcess {
  /** Everything that it has printed so far, on both streams. */
  output: () => string;
  /** Waits until it prints something that matches. */
  prints: (pattern: RegExp) => Promise<RegExpExecArray>;
  /** Sends a signal, and gives the exit status. */
  kill: (signal?: NodeJS.Signals) => Promise<number | null>;
}

/** Runs a shipwatch command as a process of its own, which can really be killed. */
export function launch(args: string[], { cwd, variables }: Environment, lifetime: Lifetime): RunningProcess {
  const child = spawn(process.execPath, [BUILT_CLI, ...args], {
    cwd,
    env: variables,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output += text;
    });
  }
  const exited = new Promise<number | null>((resolve) => child.once('exit', resolve));
  const kill = (signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> => {
    child.kill(signal);
    return exited;
  };
  lifetime.onStop(() => kill('SIGKILL'));
  return {
    output: () => output,
    kill,
    async prints(pattern) {
      for (const deadline = Date.now() + 90_000; ; await sleep(25)) {
        const match = pattern.exec(output);
        if (match) return match;
        if (child.stderr.readableEnded || Date.now() > deadline) {
          throw new Error(
            `shipwatch ${args[0]} never printed ${pattern}. It printed:\n${output.slice(-4000)}`,
          );
        }
      }
    },
  };
}

/** Kills the Temporal server that a `serve` on this data folder has started, if it still runs. */
export async function killEmbeddedTemporal({ dataDir }: Environment): Promise<boolean> {
  const pid = await runningPid(join(dataDir, 'temporal.pid'));
  return pid !== undefined && process.kill(pid, 'SIGKILL');
}

export async function launchServe(
  environment: Environment,
  lifetime: Lifetime,
  flags = ['--port', '0', '--demo'],
): Promise<RunningProcess & LocalServer> {
  lifetime.onStop(() => killEmbeddedTemporal(environment));
  lifetime.onStop(() => endPostgres(postgresFolder(environment.dataDir), 'SIGQUIT'));
  const running = launch(['serve', ...flags], environment, lifetime);
  await running.prints(/shipwatch is ready/);
  const server = readLocalServer(environment.dataDir);
  if (!server) throw new Error('serve is ready, but wrote no local.json.');
  return { ...running, ...server };
}
