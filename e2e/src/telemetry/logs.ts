import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { ADMIN_KEY } from '../harness/api.ts';
import { services } from '../harness/deployment.ts';
import { QUESTION } from '../suite/corpus.ts';
import { LANGSMITH_KEY } from './collectors.ts';
import { CHAT_KEY, type Scene } from './scene.ts';

export function expectLinesFor({ run_id, trace_id }, log: object[]) {
  const lines = log.filter((line) => 'trace_id' in line && line.trace_id === trace_id);
  expect(lines).toHaveLength(2);
  expect(lines).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ level: 'info', msg: 'Request', route: '/v1/ask', run_id }),
      expect.objectContaining({ level: 'info', msg: 'Run ended', status: 'answered', run_id }),
    ]),
  );
}

export function logs({ api, otlp, smith, logOf }: Scene) {
  test('a question is one line for its request and one for its run, both with its ids', async () => {
    const run = await api.ask(QUESTION);
    await eventually(() => expectLinesFor(run, services.flatMap(logOf)));
  });

  test('no line holds a key, a question or a probe', () => {
    const log = JSON.stringify(services.flatMap(logOf));
    for (const word of [ADMIN_KEY, CHAT_KEY, LANGSMITH_KEY, 'charge', 'xylophone', '/healthz'])
      expect(log).not.toContain(word);
  });

  test('start-up says where traces go, and whether they hold text', () => {
    expect(logOf('router-agent').find(({ msg }) => msg === 'Listening').text_goes_to).toEqual([
      expect.stringContaining('the chat model scripted'),
      `OpenTelemetry at ${otlp.url()} (traces without text)`,
      `LangSmith at ${smith.url()} (traces with text)`,
    ]);
  });
}
