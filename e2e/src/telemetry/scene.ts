import { afterAll, beforeAll, beforeEach, expect } from '@jest/globals';
import { eventually, startChatServer, type ChatServer, type Scripted } from '@shirabe/testing';
import { deploy, type Mode } from '../harness/deployment.ts';
import { addCorpus, RETRIES } from '../suite/corpus.ts';
import { langSmithCollector, otlpCollector } from './collectors.ts';

/** Word overlap leaves this in doubt, so the evaluator asks the model. */
export const DOUBTFUL = 'The delay grows after each attempt [1].';
export const CHAT_KEY = 'sk-made-up-chat-key';

const APPROVAL = JSON.stringify({
  verdicts: [{ claim: 1, sentences: [1, 2], supported: true }],
  relevant: true,
});

/** A deployment with documents, a scripted chat model and both tracers, for the enclosing suite. */
export function scene(mode: Mode) {
  const otlp = otlpCollector();
  const smith = langSmithCollector();
  const model = { replies: [] as Scripted[] };
  let server: ChatServer;
  beforeAll(async () => {
    server = await startChatServer(({ schemaName }) =>
      schemaName === 'judge' ? APPROVAL : (model.replies.shift() ?? `${RETRIES} ${DOUBTFUL}`),
    );
  });
  beforeEach(() => void (model.replies = []));
  afterAll(() => server.close());
  const deployment = deploy(mode, () => ({
    env: {
      SHIRABE_LOG: 'info',
      SHIRABE_MODEL: 'scripted',
      OPENAI_BASE_URL: server.url,
      OPENAI_API_KEY: CHAT_KEY,
      ...otlp.env(),
      ...smith.env(),
    },
  }));
  beforeAll(() => addCorpus(deployment.api));

  return {
    deployment,
    api: deployment.api,
    otlp,
    smith,
    model,
    /** A run's spans, once the run's own has come and none lacks its parent. */
    traceOf: ({ trace_id }, callerSpanId?: string) =>
      eventually(() => {
        const spans = otlp.trace(trace_id);
        const ids = new Set(spans.map(({ spanId }) => spanId));
        const tops = spans.filter(({ parentSpanId }) => !ids.has(parentSpanId));
        expect(tops.map(({ name, parentSpanId }) => [name, parentSpanId])).toEqual([
          ['POST /v1/ask', callerSpanId],
        ]);
        expect(spans.map(({ name }) => name)).toContain('invoke_agent answer');
        // Each service exports in its own time.
        const sides = (kind: number) =>
          spans.filter((one) => one.kind === kind && one.attributes['rpc.method']);
        expect(sides(SERVER)).toHaveLength(sides(CLIENT).length);
        return spans;
      }),
    logOf: (service: string) => linesOf(deployment.processOf(service).output.stderr),
  };
}

const SERVER = 2;
const CLIENT = 3;

export function linesOf(log: string) {
  return log
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

export type Scene = ReturnType<typeof scene>;
