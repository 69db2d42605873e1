import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { CrossEncoderSettings, defaultTuning, EmbeddingSettings, type GradeReply } from '@shirabe/contracts';
import { createEmbedder, createEntailer, type Embedder, type Entailer } from '@shirabe/models';
import { scratchFolder } from '@shirabe/testing';
import { type EmbeddingServer, hashedWords, startEmbeddingServer } from '@shirabe/testing/embedding-server';
import { writeTinyCrossEncoder } from '@shirabe/testing/tiny-cross-encoder';
import { createGrader, type Grader } from './grader.ts';

const { signal } = new AbortController();
const cache = scratchFolder();
const RETRY = 'A failed charge is retried 5 times.';
const SYNONYM = 'A failed charge is resubmitted 5 times.';

function grade(grader: Grader, answer: string, source = RETRY, question?: string): Promise<GradeReply> {
  return grader.grade({ answer, sources: [source], question }, defaultTuning, signal);
}

describe('with an entailment model', () => {
  let entailer: Entailer;
  let grader: Grader;
  beforeAll(async () => {
    const words = { resubmitted: [5, 0], barely: [0, 9] };
    await writeTinyCrossEncoder(cache, ['entailment', 'contradiction'], words);
    entailer = createEntailer(CrossEncoderSettings.parse({ model: cache }), { cache });
    await entailer.settled();
    grader = createGrader(undefined, { entailer });
  });
  afterAll(() => Promise.all([grader.close(), entailer.close()]));

  it.each([
    ['passes a synonym that the model is sure of', SYNONYM, RETRY, true],
    [
      'refuses what the model finds contradicted',
      'It is barely 5 times that a failed charge is retried.',
      RETRY,
      false,
    ],
    ['lets no model pass a changed number', 'A failed charge is resubmitted 6 times.', RETRY, false],
    ['lets no model pass a negation', 'A failed charge is not resubmitted.', RETRY, false],
    [
      'does not ask about a near copy',
      'Failed charges are retried five times.',
      `${RETRY} It barely fails, barely.`,
      true,
    ],
    [
      'does not ask about a language that it lacks',
      '失敗した請求は5回 resubmitted されます。',
      '失敗した請求は5回 retried されます。',
      false,
    ],
  ])('%s', async (_, answer, source, supported) => {
    expect(await grade(grader, answer, source)).toMatchObject({ supported, degraded: [] });
  });

  it('names a model that is missing, but only when it would have been asked', async () => {
    const missing = createEntailer(CrossEncoderSettings.parse({ model: join(cache, 'absent') }), { cache });
    const without = createGrader(undefined, { entailer: missing });
    const grades = [await grade(without, SYNONYM), await grade(without, RETRY)];
    await Promise.all([without.close(), missing.close()]);
    const detail = expect.stringContaining('entailment.model');
    expect(grades).toMatchObject([
      { supported: false, degraded: [{ component: 'entailment_model', code: 'unavailable', detail }] },
      { supported: true, degraded: [] },
    ]);
  });
});

describe('with an embedding model that reads both languages', () => {
  // The stand-in knows each subject's word in both.
  const SUBJECTS = [/charge|請求/, /log|ログ/i, /holiday|休暇/];
  const source = `${RETRY} Logs are kept for 6 days.`;
  let server: EmbeddingServer;
  let embedder: Embedder;
  let grader: Grader;
  beforeAll(async () => {
    const vectorOf = (text: string): number[] =>
      hashedWords(SUBJECTS.find((subject) => subject.test(text))?.source.split('|')[0] ?? text, '', 256);
    server = await startEmbeddingServer({ script: ({ texts }) => ({ vectors: texts.map(vectorOf) }) });
    const settings = EmbeddingSettings.parse({
      model: 'both',
      base_url: server.url,
      languages: ['en', 'ja'],
    });
    embedder = createEmbedder(settings, { cache });
    await embedder.settled();
    grader = createGrader(undefined, { embedder });
  });
  afterAll(() => Promise.all([grader.close(), embedder.close(), server.close()]));

  it.each([
    ['失敗した請求は5回再試行されます。', true],
    ['失敗した請求は6回再試行されます。', false],
    ['失敗した請求は再試行されません。', false],
    ['休暇は5回取れます。', false],
  ])('grades a translation against the sentence that it translates: %s', async (answer, supported) => {
    expect(await grade(grader, answer, source)).toMatchObject({ supported });
  });

  it('sends no sentence on likeness alone', async () => {
    const claims = [{ text: '失敗した請求は5回再試行されます。', cites: [] }];
    const { verdicts } = await grader.check(
      { claims, sources: [{ text: source }], tuning: defaultTuning },
      signal,
    );
    expect(verdicts).toMatchObject([{ supported: false }]);
  });

  it.each([
    ['請求は何回再試行されますか？', true],
    ['休暇は何日ありますか？', false],
  ])('tells whether a quote is on the subject of %s', async (question, relevant) => {
    expect(await grade(grader, RETRY, RETRY, question)).toMatchObject({ supported: true, relevant });
  });
});
