import { expect, test } from '@jest/globals';
import { defaultTuning } from '@shirabe/contracts';
import { blankOutcome, Transcript } from '../services/transcript.ts';
import { generate } from './generate.ts';

test("a quote's source is stored before the draft can be checkpointed, so a crash leaves nothing that a deletion would miss", async () => {
  const stored = [];
  const transcript = new Transcript(
    blankOutcome(),
    async (_event, _outcome, sources) => void stored.push(...sources),
  );
  const source = { service: 'research', document_key: 7, version: 1 };
  const library = {
    passages: async () => [{ id: 1, text: 'The pump runs at 40 hertz.', context: 'Manual', source }],
  };
  const results = [{ weights: [['pump', 1]], matches: [{ id: 1, evidence: 0.9 }] }];
  const state = {
    question: 'pump',
    quotesOnly: true,
    carried: [],
    queries: [{ text: 'pump', answerable: true, results }],
  };

  const { draft } = await generate(state, {
    library,
    transcript,
    tuning: defaultTuning,
    history: { turns: [] },
  });
  expect(draft).toMatchObject([{ text: 'The pump runs at 40 hertz.' }]);
  expect(stored).toEqual([source]);
});
