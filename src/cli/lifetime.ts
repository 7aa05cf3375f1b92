import type { Environment } from '../runtime/environment.js';
import type { Lifetime } from '../runtime/lifetime.js';
import { startTraces } from '../runtime/traces.js';
import { EXIT } from './command.js';

/** Runs `work` with parts of the runtime, and stops them afterwards. Only commands that call this load them. */
export async function withLifetime<T>(
  environment: Environment,
  work: (lifetime: Lifetime) => Promise<T>,
  logLevel = 'warn',
): Promise<T> {
  const [{ Lifetime }, { createLog }] = await Promise.all([
    import('../runtime/lifetime.js'),
    import('../runtime/log.js'),
  ]);
  const lifetime = new Lifetime(createLog(environment.SHIPWATCH_LOG_LEVEL ?? logLevel));
  try {
    return await work(lifetime);
  } finally {
    await lifetime.stop();
  }
}

/** Keeps a server running until Ctrl-C or SIGTERM. One that comes during the start takes effect after it. */
export async function runUntilStopped(
  environment: Environment,
  logLevel: string,
  start: (lifetime: Lifetime) => Promise<void>,
): Promise<never> {
  const stopped = new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
  // A start that failed half-way may leave something that keeps the process alive.
  const exitSoon = (): unknown =>
    setTimeout(() => process.exit(process.exitCode ?? EXIT.couldNotRun), 500).unref();
  async function run(lifetime: Lifetime): Promise<void> {
    lifetime.onStop(await startTraces(environment));
    await start(lifetime);
    await stopped;
  }
  await withLifetime(environment, run, logLevel).finally(exitSoon);
  process.exit(0);
}
