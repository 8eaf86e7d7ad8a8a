import {
  type Attributes,
  defaultTextMapGetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api'
import { W3CTraceContextPropagator } from '@opentelemetry/core'
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { resourceFromAttributes } from '@opentelemetry/resources'
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base'
import type { Environment } from '../../support/context.js'

/** A request's span. */
export interface Trace {
  readonly id: string
  readonly context: typeof ROOT_CONTEXT
  end(name: string, attributes: Attributes, hasFailed: boolean): void
}

/** Sends spans to the collector that the standard OTEL_ variables name. */
export class Tracing {
  readonly #provider: BasicTracerProvider
  readonly #propagator = new W3CTraceContextPropagator()

  constructor(url: string, env: Environment) {
    this.#provider = new BasicTracerProvider({
      resource: resourceFromAttributes({ 'service.name': env.OTEL_SERVICE_NAME ?? 'jeongbon' }),
      spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter({ url }))],
    })
  }

  /** Of the caller's headers, only `traceparent` is taken, since the others hold free text. */
  begin(traceparent: unknown): Trace {
    const parent = this.#propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter)
    const tracer = this.#provider.getTracer('jeongbon')
    const span = tracer.startSpan('request', { kind: SpanKind.SERVER }, parent)
    return {
      id: span.spanContext().traceId,
      context: trace.setSpan(parent, span),
      end(name, attributes, hasFailed) {
        if (hasFailed) span.setStatus({ code: SpanStatusCode.ERROR })
        span.updateName(name).setAttributes(attributes).end()
      },
    }
  }

  /** A span for work that has just ended. */
  add(name: string, fields: Attributes, durationMs: number, parent: Trace | undefined): void {
    const attributes = Object.fromEntries(
      Object.entries(fields).map(([key, value]) => [`jeongbon.${key}`, value]),
    )
    const now = Date.now()
    const options = { attributes, startTime: new Date(now - durationMs) }
    const tracer = this.#provider.getTracer('jeongbon')
    tracer.startSpan(name, options, parent?.context ?? ROOT_CONTEXT).end(new Date(now))
  }

  /** Sends what is left. A collector that is down is no reason to fail a shutdown. */
  close(): Promise<void> {
    return this.#provider.shutdown().catch(() => {})
  }
}
