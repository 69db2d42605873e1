import { randomBytes } from 'node:crypto';
import {
  context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  diag,
  DiagLogLevel,
  logs,
  propagation,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import {
  defaultResource,
  resourceAttributesEnvDetector,
  serviceNameEnvDetector,
  hostDetector,
  resourceFromAttributes,
  serviceInstanceIdDetector,
} from '@opentelemetry/resources';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { messageOf, type TraceContext } from '@shirabe/contracts';
import type { OtelDestinations } from './destinations.ts';
import { errorType, isFault, type Report, type Tracer } from './tracer.ts';

const kinds = { server: SpanKind.SERVER, client: SpanKind.CLIENT, consumer: SpanKind.CONSUMER };

/** Between our own services. OTEL_PROPAGATORS says how a caller's headers are read. */
const w3c = new W3CTraceContextPropagator();

export function startOtel(
  { exporters, withText }: OtelDestinations,
  service: { name: string; version: string },
  complain: (...said: unknown[]) => void,
): Tracer {
  // The SDK builds its exporters from this variable alone.
  process.env.OTEL_TRACES_EXPORTER = exporters.map(({ name }) => name).join(',');
  const ignore = (): void => undefined;
  diag.setLogger(
    { error: complain, warn: complain, info: ignore, debug: ignore, verbose: ignore },
    { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true },
  );
  let fixedSpanId: string | undefined;
  const sdk = new NodeSDK({
    resource: defaultResource().merge(
      resourceFromAttributes({ 'service.name': service.name, 'service.version': service.version }),
    ),
    // Not the process detector: it reports the command line, where `shirabe ask` has its question.
    resourceDetectors: [
      serviceInstanceIdDetector,
      hostDetector,
      resourceAttributesEnvDetector,
      serviceNameEnvDetector,
    ],
    // Metrics are Prometheus's, and logs go to standard error.
    metricReaders: [],
    logRecordProcessors: [],
    idGenerator: {
      generateTraceId: () => randomBytes(16).toString('hex'),
      generateSpanId: () => fixedSpanId ?? randomBytes(8).toString('hex'),
    },
  });
  sdk.start();
  const tracer = trace.getTracer('shirabe', service.version);
  const attributesOf = ({ attributes, content }: Report) => ({ ...attributes, ...(withText && content?.()) });

  return {
    record(operation, parent) {
      const { name, kind, headers = {}, durable } = operation;
      const outer = parent
        ? w3c.extract(ROOT_CONTEXT, parent, defaultTextMapGetter)
        : propagation.extract(ROOT_CONTEXT, headers);
      fixedSpanId = durable?.id.replaceAll('-', '').slice(-16);
      const span = tracer.startSpan(
        name,
        { kind: kind && kinds[kind], attributes: attributesOf(operation), startTime: durable?.startedAt },
        outer,
      );
      const place: Partial<TraceContext> = { tracestate: undefined };
      w3c.inject(trace.setSpan(outer, span), place, defaultTextMapSetter);
      return {
        trace: place,
        end(report, error) {
          if (span.isRecording()) span.setAttributes(attributesOf(report));
          for (const event of report.events ?? []) span.addEvent(event.name, event.attributes);
          if (error !== undefined) span.setAttribute('error.type', errorType(error));
          if (error !== undefined && isFault(error))
            span.setStatus({ code: SpanStatusCode.ERROR, message: withText ? messageOf(error) : undefined });
          span.end();
        },
      };
    },
    close() {
      // `demo --serve` starts a second SDK in the same process.
      for (const api of [trace, propagation, context, logs]) api.disable();
      return sdk.shutdown();
    },
  };
}
