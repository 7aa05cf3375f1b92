import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Lifetime } from '../lifetime.js';
import { freePort } from './ports.js';
import {
  type Address,
  endPostgres,
  lockFileOf,
  logFileOf,
  passwordFile,
  plainVariables,
  settingFlags,
  startWhenFree,
} from './postgres-cluster.js';
import { commandOf, type PostgresPrograms } from './postgres-programs.js';
import { handOver } from './postgres-user.js';
import { childServer, hasEnded, isAlive, keepRunning, type Server } from './processes.js';

const STOP_WITHIN_MS = 20_000;

type Way = (programs: PostgresPrograms, folder: string, lifetime: Lifetime) => Promise<Address>;

/** As a child of this process, on a socket that only this OS user can reach. */
const onPrivateSocket: Way = async (programs, folder, lifetime) => {
  const address = { host: mkdtempSync(join(tmpdir(), 'shipwatch-')), port: 5432 };
  lifetime.onStop(() => rmSync(address.host, { recursive: true, force: true }));
  const listening = {
    listen_addresses: '',
    port: address.port,
    unix_socket_directories: `"${address.host}"`,
  };

  async function start(deadline: number): Promise<Server | undefined> {
    const output = openSync(logFileOf(folder), 'a');
    // In a group of its own, so that Ctrl-C does not stop it before the requests that still need it.
    const child = spawn(...commandOf(programs, 'postgres', ['-D', folder, ...settingFlags(listening)]), {
      env: plainVariables(),
      stdio: ['ignore', output, output],
      detached: true,
    });
    closeSync(output);
    await once(child, 'spawn');
    for (; !hasEnded(child) && Date.now() < deadline; await sleep(10)) {
      const lock = lockFileOf(folder);
      if (lock.pid === child.pid && lock.isReady)
        return childServer(child, { signal: 'SIGINT', withinMs: STOP_WITHIN_MS, thenSignal: 'SIGQUIT' });
    }
    child.kill('SIGQUIT');
    return undefined;
  }
  await keepRunning('PostgreSQL', () => startWhenFree(folder, start), lifetime);
  return address;
};

/**
 * On Windows, Node cannot reach PostgreSQL's socket, so it gets a loopback port and a password. Only pg_ctl can stop it
 * cleanly there, or start it for an administrator.
 */
export const onLoopback: Way = async (programs, folder, lifetime) => {
  const password = readFileSync(passwordFile(folder), 'utf8');
  const address = { host: '127.0.0.1', port: await freePort(), password };
  const listening = { listen_addresses: address.host, port: address.port, unix_socket_directories: '' };

  async function control(withinMs: number, ...args: string[]): Promise<boolean> {
    const flags = [...args, '-D', folder, '--wait', `--timeout=${Math.ceil(withinMs / 1000)}`];
    const options = { env: plainVariables(), extendEnv: false, detached: true, reject: false };
    // The server would hold a pipe open, and the call would never end.
    return !(await execa(...commandOf(programs, 'pg_ctl', flags), { ...options, stdio: 'ignore' })).failed;
  }
  async function stop(): Promise<void> {
    if (!(await control(STOP_WITHIN_MS, 'stop', '--mode=fast')))
      await control(STOP_WITHIN_MS, 'stop', '--mode=immediate');
  }
  async function start(deadline: number): Promise<Server | undefined> {
    const flags = ['-l', logFileOf(folder), '-o', settingFlags(listening).join(' ')];
    if (!(await control(deadline - Date.now(), 'start', ...flags))) return undefined;
    const { pid } = lockFileOf(folder);
    return { hasEnded: () => !isAlive(pid), stop };
  }
  await keepRunning('PostgreSQL', () => startWhenFree(folder, start), lifetime);
  return address;
};

/** Runs PostgreSQL on `folder`, and starts it again if it dies. */
export const startPostgresServer: Way = async (programs, folder, lifetime) => {
  await endPostgres(folder, 'SIGINT');
  await handOver(folder, programs);
  return (process.platform === 'win32' ? onLoopback : onPrivateSocket)(programs, folder, lifetime);
};
