import {
  type LocalActivityOptions,
  proxyActivities,
  proxyLocalActivities,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities, ShortActivities } from '../activities/index.js';

/** They wait out an outage of the database for a day. Past that the workflow fails, and its row is marked as failed. */
const patient = {
  scheduleToCloseTimeout: '24h',
  retry: { initialInterval: '200ms', maximumInterval: '1m' },
} as const;

export const SHORT_STEP: LocalActivityOptions = {
  ...patient,
  startToCloseTimeout: '30s',
  localRetryThreshold: '5s',
};

/** Short database steps run as local activities, which are three times as fast. */
export const record = proxyLocalActivities<ShortActivities>(SHORT_STEP);

/** For work on a whole shop. Its heartbeats tell within seconds that a worker has died. */
export const work = proxyActivities<Activities>({
  ...patient,
  startToCloseTimeout: '30m',
  heartbeatTimeout: '10s',
});

/** Well under the 51,200 events at which Temporal ends a workflow. */
export const isHistoryLong = (): boolean => workflowInfo().historyLength > 1000;
