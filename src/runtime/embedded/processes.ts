import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { type Lifetime, within } from '../lifetime.js';

export const hasEnded = (child: ChildProcess): boolean =>
  child.exitCode !== null || child.signalCode !== null;

export interface Server {
  hasEnded: () => boolean;
  stop: () => Promise<void>;
}

export function childServer(
  child: ChildProcess,
  stop: { signal: NodeJS.Signals; withinMs: number; thenSignal: NodeJS.Signals },
): Server {
  return {
    hasEnded: () => hasEnded(child),
    async stop() {
      const exited = once(child, 'exit');
      child.kill(stop.signal);
      if (!(await within(stop.withinMs, exited))) child.kill(stop.thenSignal);
      await exited;
    },
  };
}

/** Starts a server, starts it again whenever it dies, and stops it with the lifetime. */
export async function keepRunning(
  name: string,
  launch: () => Promise<Server>,
  lifetime: Lifetime,
): Promise<void> {
  let running = launch();
  await running;
  lifetime.onStop(async () => {
    const server = await running;
    if (!server.hasEnded()) await server.stop();
  });
  lifetime.every(500, `restart the ${name} server`, async () => {
    const server = await running.catch(() => undefined);
    if ((server && !server.hasEnded()) || lifetime.isStopping) return;
    lifetime.log.warn(`The ${name} server ended. Starting it again`);
    running = launch();
    await running;
  });
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Empty when there is no such process. */
export async function commandLineOf(pid: number): Promise<string> {
  try {
    if (process.platform === 'linux') return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    if (process.platform !== 'win32')
      return (await execa('ps', ['-p', String(pid), '-o', 'command='])).stdout;
    const query = `(Get-CimInstance Win32_Process -Filter "ProcessId=${pid}").CommandLine`;
    return (await execa('powershell', ['-NoProfile', '-Command', query])).stdout;
  } catch {
    return '';
  }
}

/** A process id may have been given to another program since, so a part of the command line is kept with it. */
export function writePidFile(path: string, pid: number, partOfCommand: string): void {
  writeFileSync(path, `${pid}\n${partOfCommand}`);
}

/** The id in a pid file, if that same process still runs. */
export async function runningPid(path: string): Promise<number | undefined> {
  const [, id, part] = /^(\d+)\n(.+)$/s.exec(existsSync(path) ? readFileSync(path, 'utf8') : '') ?? [];
  const pid = Number(id);
  return part && pid !== process.pid && (await commandLineOf(pid)).includes(part) ? pid : undefined;
}
