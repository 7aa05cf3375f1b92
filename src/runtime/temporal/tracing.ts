// Temporal's own package for this puts errors' messages into spans, and a tracer into every workflow.
import type { WorkflowClientInterceptor } from '@temporalio/client';
import { defaultPayloadConverter, type Headers } from '@temporalio/common';
import type { ActivityInterceptorsFactory } from '@temporalio/worker';
import { currentTraceparent, traced } from '../../tracing/spans.js';

function send<In extends { headers: Headers }, Out>(
  name: string,
  workflowId: string,
  input: In,
  next: (input: In) => Promise<Out>,
): Promise<Out> {
  if (!currentTraceparent()) return next(input);
  return traced(name, { kind: 'client', attributes: { 'temporal.workflow_id': workflowId } }, () => {
    const traceparent = defaultPayloadConverter.toPayload(currentTraceparent());
    return next({ ...input, headers: { ...input.headers, traceparent } });
  });
}

export const traceWorkflowCalls: WorkflowClientInterceptor = {
  startWithDetails: (input, next) =>
    send(`start ${input.workflowType}`, input.options.workflowId, input, next),
  signal: (input, next) =>
    send(`signal ${input.signalName}`, input.workflowExecution.workflowId, input, next),
};

export const traceActivities: ActivityInterceptorsFactory = ({ info }) => ({
  inbound: {
    execute(input, next) {
      const header = input.headers.traceparent;
      const attributes = {
        'temporal.workflow_id': info.workflowExecution?.workflowId,
        'temporal.attempt': info.attempt,
      };
      const traceparent = header && defaultPayloadConverter.fromPayload(header);
      return traced(`activity ${info.activityType}`, { kind: 'server', attributes, traceparent }, () =>
        next(input),
      );
    },
  },
});
