import { setFlagsFromString } from 'node:v8';
import {
  type Logger,
  makeTelemetryFilterString,
  Runtime,
  Worker,
  type WorkerOptions,
} from '@temporalio/worker';
import type { Logger as Pino } from 'pino';
import { type Lifetime, within } from './lifetime.js';

const GRACE_MS = 3000;

/** The pages and notebook workers run activities alone, on purpose. */
const EXPECTED_WARNING = /^No workflows registered/;

let isRuntimeInstalled = false;

/** Temporal's logs join ours. Its info lines are chatter, so they count as debug. */
export function installRuntime(log: Pino): void {
  if (isRuntimeInstalled) return;
  isRuntimeInstalled = true;
  // On a large machine V8 lets each heap grow to four times what is live before it collects, and a worker has two.
  setFlagsFromString('--heap-growing-percent=100');
  const at =
    (level: 'debug' | 'warn' | 'error'): Logger['info'] =>
    (message, { taskToken: _, error, ...fields } = {}) =>
      log[EXPECTED_WARNING.test(message) ? 'debug' : level]({ ...fields, err: error }, message);
  const levels = {
    TRACE: at('debug'),
    DEBUG: at('debug'),
    INFO: at('debug'),
    WARN: at('warn'),
    ERROR: at('error'),
  };
  const { TRACE: trace, DEBUG: debug, INFO: info, WARN: warn, ERROR: error } = levels;
  Runtime.install({
    logger: {
      log: (level, message, fields) => levels[level](message, fields),
      trace,
      debug,
      info,
      warn,
      error,
    },
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} },
    },
    shutdownSignals: [],
  });
}

/** Runs one Temporal worker until the lifetime ends. */
export async function runWorker(options: WorkerOptions, lifetime: Lifetime): Promise<void> {
  const worker = await Worker.create({ shutdownGraceTime: GRACE_MS, ...options });
  const running = worker.run().catch((err: unknown) => {
    if (lifetime.isStopping) return;
    // A process that lives on without its worker would look healthy and do nothing.
    lifetime.log.fatal({ err }, 'The worker failed');
    void lifetime.stop().finally(() => process.exit(3));
  });
  lifetime.onStop(async () => {
    if (worker.getState() === 'RUNNING') worker.shutdown();
    await within(2 * GRACE_MS, running);
  });
}
