import { proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { Reason } from '../domain/common/reasons.js';
import { causeOf } from './failure.js';

// Once, since a person is waiting to hear how it goes.
const { tryConnection } = proxyActivities<Activities>({
  scheduleToCloseTimeout: '1m',
  retry: { maximumAttempts: 1 },
});

export async function testConnection(
  shopId: string,
  name: string,
): Promise<{ remarks: string[]; reason?: Reason }> {
  try {
    return { remarks: await tryConnection(shopId, name) };
  } catch (error) {
    return { remarks: [], reason: causeOf(error) };
  }
}
