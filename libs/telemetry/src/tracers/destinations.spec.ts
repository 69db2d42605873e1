import { expect, test } from '@jest/globals';
import { langSmithDestinations, otelDestinations, tracerSecrets } from './destinations.ts';

const url = 'http://collector:4318';

test.each([
  [{}, []],
  [
    { OTEL_SERVICE_NAME: 'a', OTEL_EXPORTER_OTLP_ENDPOINT: ' ', OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: url },
    [],
  ],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_SDK_DISABLED: 'TRUE' }, []],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_TRACES_EXPORTER: 'none' }, []],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: url }, [{ name: 'otlp', url }]],
  [
    { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://other', OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: url },
    [{ name: 'otlp', url }],
  ],
  [
    { OTEL_EXPORTER_OTLP_ENDPOINT: 'collector:4317', OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' },
    [{ name: 'otlp', url: 'https://collector:4317' }],
  ],
  [
    { OTEL_TRACES_EXPORTER: 'console, zipkin', OTEL_EXPORTER_ZIPKIN_ENDPOINT: url },
    [{ name: 'console' }, { name: 'zipkin', url }],
  ],
])('%j exports to %j', (env, exporters) => {
  expect(otelDestinations(env)).toEqual({ exporters, withText: false, problems: [] });
});

test.each([
  [{ OTEL_TRACES_EXPORTER: 'otlp' }, 'OTEL_EXPORTER_OTLP_ENDPOINT'],
  [{ OTEL_TRACES_EXPORTER: 'zipkin', OTEL_EXPORTER_OTLP_ENDPOINT: url }, 'OTEL_EXPORTER_ZIPKIN_ENDPOINT'],
  [{ OTEL_TRACES_EXPORTER: 'jaeger' }, 'not "jaeger"'],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'collector:4318' }, 'must be a URL'],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://a b' }, 'must be a URL'],
])('%j never falls back on localhost, and says why it is off', (env, remedy) => {
  expect(otelDestinations(env)).toMatchObject({ exporters: [], problems: [expect.stringContaining(remedy)] });
});

test('a LangSmith key alone turns nothing on', () => {
  expect(langSmithDestinations({ LANGSMITH_API_KEY: 'key', LANGSMITH_ENDPOINT: url })).toBeUndefined();
});

test('LangSmith is said to get text unless both inputs and outputs are hidden, at each of its addresses', () => {
  const env = {
    LANGCHAIN_TRACING_V2: 'true',
    LANGSMITH_HIDE_INPUTS: 'true',
    LANGSMITH_RUNS_ENDPOINTS: JSON.stringify([{ api_url: url, api_key: 'key' }]),
  };
  expect(langSmithDestinations(env)).toEqual({ replicas: [url], withText: true });
  expect(langSmithDestinations({ ...env, LANGSMITH_HIDE_OUTPUTS: 'true' }).withText).toBe(false);
});

test("the keys in an exporter's headers are secrets", () => {
  const env = { OTEL_EXPORTER_OTLP_HEADERS: 'authorization=Basic%20dXNlcjpwdw==, x-team=abc' };
  expect(tracerSecrets(env)).toEqual(expect.arrayContaining(['dXNlcjpwdw==', 'abc']));
});
