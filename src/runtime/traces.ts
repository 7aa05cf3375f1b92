import { ShipwatchError } from '../domain/common/errors.js';
import type { Environment } from './environment.js';
import { VERSION } from './package.js';

const EXPORTERS = {
  'http/protobuf': () => import('@opentelemetry/exporter-trace-otlp-proto'),
  'http/json': () => import('@opentelemetry/exporter-trace-otlp-http'),
};

/** Sends traces if OpenTelemetry's variables name a collector. Gives the function that sends the last of them. */
export async function startTraces({ variables }: Environment): Promise<() => Promise<void>> {
  const setting = (name: string): string | undefined =>
    variables[`OTEL_EXPORTER_OTLP_TRACES_${name}`] ?? variables[`OTEL_EXPORTER_OTLP_${name}`];
  const isOff =
    variables.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || variables.OTEL_TRACES_EXPORTER === 'none';
  if (isOff || !setting('ENDPOINT')) return async () => {};
  const protocol = setting('PROTOCOL') ?? 'http/protobuf';
  if (protocol !== 'http/protobuf' && protocol !== 'http/json')
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `Traces cannot be sent by ${protocol}. Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf, and use the collector's HTTP port.`,
    );

  const [{ BatchSpanProcessor, NodeTracerProvider }, resources, { OTLPTraceExporter }] = await Promise.all([
    import('@opentelemetry/sdk-trace-node'),
    import('@opentelemetry/resources'),
    EXPORTERS[protocol](),
  ]);
  const provider = new NodeTracerProvider({
    resource: resources
      .resourceFromAttributes({ 'service.name': 'shipwatch', 'service.version': VERSION })
      .merge(resources.detectResources({ detectors: [resources.envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  provider.register();
  // A collector that is away must not turn a clean stop into a failure.
  return () => provider.shutdown().catch(() => {});
}
