// Spans hold ids, routes, hosts and codes. An error's message may quote an order, so only its code is kept.
import {
  type Attributes,
  context,
  propagation,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { ShipwatchError } from '../domain/common/errors.js';

const KINDS = { server: SpanKind.SERVER, client: SpanKind.CLIENT, internal: SpanKind.INTERNAL };

interface SpanOptions {
  kind?: keyof typeof KINDS;
  attributes?: Attributes;
  /** The W3C header of a span in another process. */
  traceparent?: unknown;
}

/** Does nothing but run `work` until an exporter is set. */
export function traced<T>(
  name: string,
  { kind = 'internal', attributes, traceparent }: SpanOptions,
  work: (span: Span) => Promise<T>,
): Promise<T> {
  const parent =
    typeof traceparent === 'string'
      ? propagation.extract(context.active(), { traceparent })
      : context.active();
  return trace
    .getTracer('shipwatch')
    .startActiveSpan(name, { kind: KINDS[kind], attributes }, parent, async (span) => {
      try {
        return await work(span);
      } catch (error) {
        const type =
          error instanceof ShipwatchError ? error.code : error instanceof Error ? error.name : 'unknown';
        span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR });
        throw error;
      } finally {
        span.end();
      }
    });
}

/** What makes another process's spans children of the current one. */
export function currentTraceparent(): string | undefined {
  const headers: { traceparent?: string } = {};
  propagation.inject(context.active(), headers);
  return headers.traceparent;
}
