import { optionalTsToDate } from '@temporalio/common/lib/time';
import type { Dependencies } from '../dependencies.js';
/** Names one signal: the `count`th of its name that the workflow received. */
export interface SignalRef {
  name: 'decide' | 'resume';
  count: number;
}

/** With no worker running, signals wait. Only its history tells a workflow when one really came. */
export async function wasSignalledBy(
  { temporal }: Dependencies,
  workflowId: string,
  { name, count }: SignalRef,
  deadline: number,
): Promise<boolean> {
  const { events } = await temporal.workflow.getHandle(workflowId).fetchHistory();
  const signals = events?.filter(
    (event) => event.workflowExecutionSignaledEventAttributes?.signalName === name,
  );
  const receivedAt = optionalTsToDate(signals?.[count - 1]?.eventTime);
  return receivedAt !== undefined && receivedAt.getTime() <= deadline;
}
