import { optionalTsToDate } from '@temporalio/common/lib/time';
import type { InvestigationHead } from '../store/investigations.js';
import type { Dependencies } from './dependencies.js';

/** Names one signal: the `count`th of its name that the workflow received. `id` is its sender's, if it gave one. */
export interface SignalRef {
  name: 'decide' | 'resume';
  count: number;
  id?: unknown;
}

/** With no worker running, signals wait. One still counts if Temporal received it before the expiry. */
export async function cameTooLate(
  { temporal }: Dependencies,
  head: InvestigationHead,
  { name, count }: SignalRef,
): Promise<boolean> {
  if (!head.expires_at || head.expires_at > new Date()) return false;
  const { events } = await temporal.workflow.getHandle(head.workflow_id).fetchHistory();
  const signals = events?.filter(
    (event) => event.workflowExecutionSignaledEventAttributes?.signalName === name,
  );
  const receivedAt = optionalTsToDate(signals?.[count - 1]?.eventTime);
  return !receivedAt || receivedAt > head.expires_at;
}
