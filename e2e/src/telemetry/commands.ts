import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { freePort, scratchFolder } from '@shirabe/testing';
import { shirabe } from '../harness/process.ts';
import { QUESTION } from '../suite/corpus.ts';
import { LANGSMITH_KEY, langSmithCollector, otlpCollector, serve } from './collectors.ts';
import { expectLinesFor } from './logs.ts';
import { RETRIEVER } from './run-trees.ts';
import { linesOf } from './scene.ts';

/** Prints each module that the process loads. */
const SHOW_IMPORTS = `import { registerHooks } from 'node:module';
registerHooks({ load: (url, context, next) => (process.stderr.write(JSON.stringify({ loaded: url }) + '\\n'), next(url, context)) });`;

/** `shirabe ask` with no server running: all five services live and die with the command. */
export function commands() {
  const home = scratchFolder();
  const copies = scratchFolder();
  const otlp = otlpCollector();
  const smith = langSmithCollector();
  const hanging = serve(() => undefined);
  const refusing = serve(({ headers }, response) =>
    response.writeHead(403).end(`No such key: ${headers['x-api-key']}`),
  );

  async function ask(env: Record<string, string>) {
    const { code, stdout, stderr } = await shirabe(['ask', '--json', QUESTION], {
      SHIRABE_HOME: home,
      SHIRABE_LOG: 'info',
      ...env,
    });
    expect({ code, stderr }).toMatchObject({ code: 0 });
    const run = JSON.parse(stdout);
    expect(run).toMatchObject({ status: 'answered', degraded: [] });
    return { run, log: linesOf(stderr) };
  }

  beforeAll(async () => {
    writeFileSync(join(home, 'billing.md'), 'A failed charge is retried 5 times, for Zanzibar too.');
    const added = await shirabe(['add', 'development', join(home, 'billing.md')], { SHIRABE_HOME: home });
    expect(added).toMatchObject({ code: 0 });
  });

  test('with no address, the SDK is not loaded, and the log still has the ids', async () => {
    writeFileSync(join(home, 'imports.mjs'), SHOW_IMPORTS);
    const { run, log } = await ask({
      OTEL_TRACES_EXPORTER: 'otlp',
      NODE_OPTIONS: `--import=${join(home, 'imports.mjs')}`,
    });
    const loaded = log.flatMap((line) => line.loaded ?? []);
    expect(loaded).toContainEqual(expect.stringContaining('@langchain/langgraph'));
    expect(loaded.filter((url) => /@opentelemetry\/(?!api\/)/.test(url))).toEqual([]);
    expect(log).toContainEqual(
      expect.objectContaining({ msg: expect.stringContaining('OTEL_EXPORTER_OTLP_ENDPOINT') }),
    );
    expectLinesFor(run, log);
  });

  test('it sends its traces before it ends, without its command line or what LangSmith is told to hide', async () => {
    const { run } = await ask({
      OTEL_EXPORTER_OTLP_ENDPOINT: otlp.url(),
      OTEL_BSP_SCHEDULE_DELAY: '600000',
      ...smith.env(),
      LANGSMITH_HIDE_INPUTS: 'true',
      LANGSMITH_HIDE_OUTPUTS: 'true',
    });
    const protobuf = Buffer.concat(otlp.requests.map(({ body }) => body));
    expect(protobuf.includes(Buffer.from(run.trace_id, 'hex'))).toBe(true);
    expect(protobuf.includes('invoke_agent answer')).toBe(true);
    const names = smith.tree(run.run_id).map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(RETRIEVER.split(' > ')));
    expect(smith.feedback.filter(({ run_id }) => run_id === run.run_id)).toHaveLength(3);
    const hidden = { SHIRABE_HOME: home, ...smith.env(), LANGSMITH_HIDE_OUTPUTS: 'true' };
    await shirabe(['feedback', run.run_id, 'down', '--correction', 'Not for Zanzibar.'], hidden);
    expect(smith.feedback.at(-1)).toMatchObject({ run_id: run.run_id, key: 'user_rating' });
    expect(
      `${protobuf} ${JSON.stringify([smith.runs(), smith.feedback])}`.match(/charge|Zanzibar|billing/gi),
    ).toBeNull();
  });

  test('in one process a question is one trace, which holds text once that is asked for', async () => {
    const { run } = await ask({ ...otlp.env(), OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true' });
    const spans = otlp.trace(run.trace_id);
    const ids = spans.map(({ spanId }) => spanId);
    expect(spans.filter(({ parentSpanId }) => !ids.includes(parentSpanId))).toMatchObject([
      { name: 'POST /v1/ask', service: 'shirabe' },
    ]);
    const attributesOf = (name: string) => spans.find((span) => span.name === name).attributes;
    expect(JSON.parse(attributesOf('invoke_agent answer')['gen_ai.output.messages'])).toMatchObject([
      { role: 'assistant', parts: [{ type: 'text', content: run.answer }] },
    ]);
    expect(attributesOf('retrieval development')).toMatchObject({
      'gen_ai.retrieval.query.text': QUESTION,
      'gen_ai.retrieval.documents': expect.stringContaining('Zanzibar'),
    });
    expect(attributesOf('check')['shirabe.check.supported']).toBe(1);
  });

  test.concurrent.each([
    ['is dead', async () => `http://127.0.0.1:${await freePort()}`],
    ['refuses', refusing],
    ['hangs', hanging],
  ])(
    'it answers and ends when the collector %s, with a few warnings and no key in them',
    async (_, address) => {
      const url = await address();
      const own = mkdtempSync(join(copies, 'home-'));
      cpSync(home, own, { recursive: true });
      const { log } = await ask({
        SHIRABE_HOME: own,
        ...otlp.env(),
        ...smith.env(),
        OTEL_EXPORTER_OTLP_ENDPOINT: url,
        LANGSMITH_ENDPOINT: url,
        // Each span is an export, and one that was waited for would outlast the test.
        OTEL_BSP_MAX_EXPORT_BATCH_SIZE: '1',
        OTEL_EXPORTER_OTLP_TIMEOUT: '600000',
        OTEL_BSP_EXPORT_TIMEOUT: '600000',
      });
      const warnings = log.filter(({ level }) => level !== 'info');
      expect(warnings.length).toBeGreaterThan(0);
      expect(warnings.length).toBeLessThanOrEqual(3);
      expect(JSON.stringify(log)).not.toContain(LANGSMITH_KEY);
    },
  );
}
