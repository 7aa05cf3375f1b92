import { proxyLocalActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';

const database = {
  startToCloseTimeout: '30s',
  scheduleToCloseTimeout: '24h',
  retry: { initialInterval: '200ms', maximumInterval: '1m' },
  localRetryThreshold: '5s',
} as const;

/**
 * Short database steps. They run as local activities, which are three times as fast, and wait out an outage of up
 * to a day. Past that the workflow fails, and the reconciler marks its row as failed.
 */
export const record = proxyLocalActivities<Activities>(database);

export const { freezeReport } = proxyLocalActivities<Activities>({
  ...database,
  scheduleToCloseTimeout: '10m',
});
