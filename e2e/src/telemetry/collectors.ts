import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { zstdDecompressSync } from 'node:zlib';
import { afterAll, beforeAll } from '@jest/globals';

// Stand-ins on loopback for an OpenTelemetry back end and for LangSmith. The SDKs that talk to them are real.

/** A server for the enclosing suite. */
export function serve(listener: RequestListener) {
  const server = createServer(listener);
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void server.close().closeAllConnections());
  return () => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function serveJson(handle: (request: IncomingMessage, body: Buffer) => Promise<object> | object) {
  return serve(async (request, response) => {
    // A process that is killed leaves its request unfinished.
    const body = await buffer(request).catch(() => undefined);
    if (body)
      response.setHeader('content-type', 'application/json').end(JSON.stringify(await handle(request, body)));
  });
}

const valueOf = (value) =>
  value.arrayValue ? (value.arrayValue.values ?? []).map(valueOf) : Object.values(value)[0];
const fieldsOf = ({ attributes = [] }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, valueOf(value)]));

/** OTLP over HTTP. JSON is decoded into `spans`, and every request is kept as it came. */
export function otlpCollector() {
  const requests: { path: string; body: Buffer }[] = [];
  const spans = [];
  const url = serveJson(({ url: path, headers }, body) => {
    requests.push({ path, body });
    if (headers['content-type'] !== 'application/json') return {};
    for (const { resource, scopeSpans } of JSON.parse(body.toString()).resourceSpans) {
      const service = fieldsOf(resource)['service.name'];
      for (const span of scopeSpans.flatMap((scope) => scope.spans)) {
        const events = (span.events ?? []).map((event) => ({ name: event.name, ...fieldsOf(event) }));
        spans.push({ ...span, service, events, attributes: fieldsOf(span) });
      }
    }
    return {};
  });
  return {
    url,
    requests,
    spans,
    trace: (id: string) => spans.filter(({ traceId }) => traceId === id),
    env: () => ({
      OTEL_EXPORTER_OTLP_ENDPOINT: url(),
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '50',
    }),
  };
}

export const PROJECT_ID = '5f1c1e0a-7b53-4c7e-9d0a-3a4f6f1b2c9d';
export const LANGSMITH_KEY = 'lsv2_made_up_key';

/** LangSmith's multipart ingestion. A part is named `post.ID`, `patch.ID.outputs` or the like. */
export function langSmithCollector() {
  const byId = new Map();
  const feedback = [];
  const url = serveJson(async ({ url: path, headers }, body) => {
    if (path === '/info') return { instance_flags: { zstd_compression_enabled: true } };
    if (path === '/sessions?upsert=true') return { id: PROJECT_ID };
    const parts = await new Response(headers['content-encoding'] ? zstdDecompressSync(body) : body, {
      headers: { 'content-type': headers['content-type'] },
    }).formData();
    for (const [name, json] of parts) {
      const [action, id, field] = name.split('.');
      const value = JSON.parse(json as string);
      if (action === 'feedback') {
        feedback.push(value);
        continue;
      }
      const run = byId.get(id) ?? { posts: 0, key: headers['x-api-key'] };
      if (action === 'post' && !field) run.posts++;
      byId.set(id, Object.assign(run, field ? { [field]: value } : value));
    }
    return {};
  });
  return {
    url,
    feedback,
    runs: () => [...byId.values()],
    tree: (id: string) => [...byId.values()].filter(({ trace_id }) => trace_id === id),
    env: () => ({
      LANGSMITH_TRACING: 'true',
      LANGSMITH_ENDPOINT: url(),
      LANGSMITH_API_KEY: LANGSMITH_KEY,
      LANGSMITH_PROJECT: 'tests',
    }),
  };
}

export type LangSmith = ReturnType<typeof langSmithCollector>;
