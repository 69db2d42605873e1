import type { TraceContext } from '@shirabe/contracts';
import { begin, counter, inTrace, timer, traceFrom, type Log, type Probes } from '@shirabe/telemetry';
import type { FastifyInstance, FastifyRequest } from 'fastify';

declare module 'fastify' {
  interface FastifyRequest {
    trace?: TraceContext;
  }
}

const requests = counter('http_requests_total', 'HTTP requests that have ended, but for probes.', [
  'method',
  'route',
  'status',
]);
const latency = timer('http_request_duration_seconds', 'Time to the end of the reply.', ['method', 'route']);

/** A client that waits for a job asks several times a second. */
const POLLED_ROUTE = '/v1/jobs/:id';
const RUN_PATH = /^\/v1\/runs\/([0-9a-f-]{36})\b/;
const CLIENT_LEFT = 499;

function beginRequest({ method, headers, protocol }: FastifyRequest, route: string | undefined) {
  const attributes = { 'http.request.method': method, 'http.route': route, 'url.scheme': protocol };
  return begin(
    { name: route ? `${method} ${route}` : method, kind: 'server', headers, attributes },
    route === POLLED_ROUTE ? { ...traceFrom(headers.traceparent), quiet: true } : undefined,
  );
}

/** A span, metrics and one line of log for each request. They name the route's pattern: a URL holds ids and names. */
export function observeRequests(fastify: FastifyInstance, probes: Probes, log: Log): void {
  fastify.decorateRequest('trace');
  fastify.addHook('onRequest', (request, reply, done) => {
    const { method } = request;
    const pattern = request.routeOptions.url;
    if (pattern && pattern in probes) {
      done();
      return;
    }
    const route = pattern ?? 'unknown';
    const observation = beginRequest(request, pattern);
    const stopTimer = latency.startTimer({ method, route });
    const trace = (request.trace = observation.trace);

    reply.raw.once('close', () => {
      const status = reply.raw.headersSent ? reply.raw.statusCode : CLIENT_LEFT;
      const run_id = RUN_PATH.exec(String(reply.getHeader('location') ?? request.url))?.[1];
      const line = {
        method,
        route,
        status,
        ms: Math.round(stopTimer() * 1000),
        subject: request.caller?.subject,
      };
      requests.inc({ method, route, status });
      inTrace({ ...trace, run_id }, () => log.info(line, 'Request'));
      observation.end(
        { attributes: { 'http.response.status_code': status, 'shirabe.run.id': run_id } },
        status >= 500 ? status : undefined,
      );
    });
    inTrace(trace, done);
  });
}
