import type { Headers, WorkflowInterceptors } from '@temporalio/workflow';

/**
 * Hands each step the trace of the call that set it off: the start, or the latest signal that has one. Nothing here
 * awaits, so the order of a workflow's events is the same with and without it.
 */
export function interceptors(): WorkflowInterceptors {
  let traceparent: Headers[string] | undefined;
  function take<In extends { headers: Headers }, Out>(input: In, next: (input: In) => Out): Out {
    traceparent = input.headers.traceparent ?? traceparent;
    return next(input);
  }
  function hand<In extends { headers: Headers }, Out>(input: In, next: (input: In) => Out): Out {
    return next(traceparent ? { ...input, headers: { ...input.headers, traceparent } } : input);
  }
  return {
    inbound: [{ execute: take, handleSignal: take }],
    outbound: [{ scheduleActivity: hand, scheduleLocalActivity: hand, startChildWorkflowExecution: hand }],
  };
}
