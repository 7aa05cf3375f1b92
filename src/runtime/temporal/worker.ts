import { setFlagsFromString } from 'node:v8';
import {
  DefaultLogger,
  makeTelemetryFilterString,
  Runtime,
  Worker,
  type WorkerOptions,
} from '@temporalio/worker';
import type { Logger as Pino } from 'pino';
import { QUEUES } from '../../workflows/queues.js';
import { type Lifetime, within } from '../lifetime.js';
import { traceActivities } from './tracing.js';

const GRACE_MS = 3000;

let installed: { metricsAt?: string } | undefined;

/**
 * Temporal's logs join ours. Its info lines are chatter, so they count as debug.
 * A process has one runtime, so its first call settles where the SDK serves its metrics.
 */
export function installRuntime(log: Pino, metricsAt?: string): void {
  if (installed) return;
  installed = { metricsAt };
  // On a large machine V8 lets each heap grow to four times what is live before it collects, and a worker has two.
  setFlagsFromString('--heap-growing-percent=100');
  const logger = new DefaultLogger(
    log.isLevelEnabled('debug') ? 'DEBUG' : 'WARN',
    ({ level, message, meta: { taskToken: _, error, ...fields } = {} }) => {
      // The SDK warns that the other workers have no workflows, which is on purpose.
      const isExpected =
        fields.sdkComponent === 'worker' && fields.taskQueue !== QUEUES.main && !fields.activityId;
      const ours = level === 'ERROR' ? 'error' : level === 'WARN' && !isExpected ? 'warn' : 'debug';
      log[ours]({ ...fields, err: error }, message);
    },
  );
  Runtime.install({
    logger,
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} },
      metrics: metricsAt
        ? { prometheus: { bindAddress: metricsAt, useSecondsForDurations: true } }
        : undefined,
    },
    shutdownSignals: [],
  });
}

/** The Temporal SDK's own metrics, as Prometheus text. Empty in a process with no worker. */
export async function sdkMetrics(): Promise<string> {
  if (!installed?.metricsAt) return '';
  return (await fetch(`http://${installed.metricsAt}/metrics`, { signal: AbortSignal.timeout(5000) })).text();
}

/** Runs one Temporal worker until the lifetime ends. */
export async function runWorker(options: WorkerOptions, lifetime: Lifetime): Promise<void> {
  const worker = await Worker.create({
    shutdownGraceTime: GRACE_MS,
    interceptors: { activity: [traceActivities] },
    ...options,
  });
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
