import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { requireChromium } from '../../src/browser/find.js';
import { portOf } from '../../src/runtime/embedded/ports.js';
import { runningPid } from '../../src/runtime/embedded/processes.js';
import type { Environment } from '../../src/runtime/environment.js';
import type { Lifetime } from '../../src/runtime/lifetime.js';

/** Asks until the answer is truthy. Gives undefined once time is up. */
export async function until<T>(ask: () => T | Promise<T>, withinMs = 90_000): Promise<T | undefined> {
  for (const deadline = Date.now() + withinMs; Date.now() < deadline; await sleep(100)) {
    const answer = await ask();
    if (answer) return answer;
  }
}

/** A shipwatch process that is started again whenever it ends, as under systemd. It logs to `<name>.log`. */
export function supervise(
  name: string,
  args: string[],
  { cwd, variables }: Environment,
  lifetime: Lifetime,
  uid?: number,
) {
  const logFile = join(cwd, `${name}.log`);
  const readyLines = () =>
    readFileSync(logFile, 'utf8').split(/(?:API|worker|shipwatch) is ready/).length - 1;
  let child: ChildProcess;
  let readyBefore = 0;
  let crashes = 0;
  let frozenUntil = 0;
  let heldDown: Promise<unknown> = Promise.resolve();

  function start() {
    const log = openSync(logFile, 'a');
    readyBefore = readyLines();
    child = spawn(process.execPath, args, {
      cwd,
      env: variables,
      uid,
      gid: uid,
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    child.once('exit', async () => {
      // A start may fail while PostgreSQL or Temporal is down. A process that was ready must ride that out.
      if (!child.killed && readyLines() > readyBefore) crashes += 1;
      readyBefore = readyLines();
      await heldDown.catch(() => {});
      if (!lifetime.isStopping) start();
    });
  }
  async function signal(which: NodeJS.Signals) {
    if (child.kill(which)) await once(child, 'exit');
  }
  async function ready() {
    if (!(await until(() => readyLines() > readyBefore && Date.now() > frozenUntil)))
      throw new Error(`${name} did not start. See ${logFile}.`);
  }

  start();
  lifetime.onStop(() => signal('SIGKILL'));
  return {
    name,
    ready,
    kill: () => signal('SIGKILL'),
    stop: () => signal('SIGTERM'),
    crashes: () => crashes,
    log: () => readFileSync(logFile, 'utf8'),
    /** Gives whether the same process woke again. */
    async freeze(ms: number) {
      const frozen = child;
      frozenUntil = Date.now() + ms + 5000;
      frozen.kill('SIGSTOP');
      await sleep(ms);
      return frozen.kill('SIGCONT');
    },
    /** It is not started again before `work` has ended. */
    keptDownFor<T>(work: () => Promise<T>) {
      const working = work();
      heldDown = working;
      return working;
    },
  };
}

/** A load balancer, which gives each connection to the next port that takes it. */
export async function startBalancer(ports: number[], lifetime: Lifetime) {
  let turn = 0;
  const server = createServer(async (socket) => {
    socket.on('error', () => {});
    const first = turn++;
    for (const [offset] of ports.entries()) {
      const upstream = connect(ports[(first + offset) % ports.length], '127.0.0.1');
      if (await once(upstream, 'connect').catch(() => false))
        return pipeline(socket, upstream, socket, () => {});
    }
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  lifetime.onStop(() => server.close());
  return `http://127.0.0.1:${portOf(server.address())}`;
}

/** A launcher that notes each browser's process id, so that a run kills no other. Their profiles are in `folder`. */
export async function watchChromium(folder: string, lifetime: Lifetime) {
  const pids = join(folder, 'chromium-pids');
  mkdirSync(pids);
  const path = join(folder, 'chromium');
  // Process ids are used again in a long run, and the run's servers also have `folder` in their command lines.
  const mark = `--user-data-dir=${folder}`;
  const script = `printf '%s\\n%s' $$ "${mark}" > "${pids}/$$"\nexec "${await requireChromium()}" "$@"`;
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });

  /** Gives whether there was any. */
  async function killAll() {
    let killed = false;
    for (const file of readdirSync(pids)) {
      const pid = await runningPid(join(pids, file));
      if (pid) killed = process.kill(pid, 'SIGKILL');
    }
    return killed;
  }
  lifetime.onStop(killAll);
  return { path, killAll };
}
