import { expect, test } from '@jest/globals';
import { defaultTuning, Tuning } from '../tuning.ts';
import { evaluatorMessages } from './evaluator.ts';
import { ragMessages } from './rag.ts';

const lookup = { query: 'retries', collections: ['development'] };

test.each([ragMessages.probe, ragMessages.search, evaluatorMessages.check])(
  'a replica of an earlier release is sent no key that nobody set',
  (message) => {
    expect(message.abridge({ tuning: defaultTuning })).toEqual({ tuning: {} });
  },
);

test('a changed tuning arrives whole', () => {
  const changes = {
    evidence: { standing: { hybrid: { lead: 0 } } },
    collections: { development: { answer_at: 0.5 } },
    prompts: { writer: { examples: [{ input: { question: 'Why?' }, output: null }] } },
  };
  const request = { ...lookup, tuning: Tuning.parse(changes) };
  const sent = JSON.parse(JSON.stringify(ragMessages.probe.abridge(request)));
  expect(sent.tuning).toEqual(changes);
  expect(ragMessages.probe.input.parse(sent)).toEqual(request);
});
