import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { CrossEncoderSettings, defaultTuning } from '@shirabe/contracts';
import { createReranker } from '@shirabe/models';
import { writeTinyCrossEncoder } from '@shirabe/testing/tiny-cross-encoder';
import { rerankCloseCall } from './rerank.ts';

const cache = mkdtempSync(join(tmpdir(), 'rerank-'));
const start = (name) => createReranker(CrossEncoderSettings.parse({ model: join(cache, name) }), { cache });
let reranker;

beforeAll(async () => {
  await writeTinyCrossEncoder(join(cache, 'ranks'), ['score'], { good: [5] });
  reranker = start('ranks');
  await reranker.settled();
});
afterAll(async () => {
  await reranker.close();
  rmSync(cache, { recursive: true });
});

async function rerank(model, query, secondScore) {
  const matches = [
    ['poor', 1],
    ['good', secondScore],
  ].map(([text, fused], id) => ({
    passage: { id, title: 'Notes', text, location: { heading: null } },
    fused,
  }));
  const stages = { fused: matches.map(({ passage, fused }) => ({ passage_id: passage.id, score: fused })) };
  const request = { query, tuning: defaultTuning };
  const found = await rerankCloseCall(
    model,
    { matches, degraded: [], stages },
    request,
    new AbortController().signal,
  );
  return { ...found, texts: found.matches.map(({ passage }) => passage.text) };
}

test('a close call goes to the passage that the model prefers, and explain can see it', async () => {
  expect(await rerank(reranker, 'which', 0.9)).toMatchObject({
    texts: ['good', 'poor'],
    degraded: [],
    stages: {
      reranked: [
        { passage_id: 1, score: 1 },
        { passage_id: 0, score: 0.9 },
      ],
    },
  });
});

test('a clear winner is left alone', async () => {
  const { texts, stages } = await rerank(reranker, 'which', 0.5);
  expect([texts, stages.reranked]).toEqual([['poor', 'good'], undefined]);
});

test('a language that the model lacks is named, and the order stands', async () => {
  expect(await rerank(reranker, 'どれですか', 0.9)).toMatchObject({
    texts: ['poor', 'good'],
    degraded: [{ component: 'reranker', code: 'unsupported_language' }],
  });
});

test('a missing model is named, and the order stands', async () => {
  const missing = start('missing');
  await missing.settled();
  expect(await rerank(missing, 'which', 0.9).finally(() => missing.close())).toMatchObject({
    texts: ['poor', 'good'],
    degraded: [
      { component: 'reranker', code: 'unavailable', detail: expect.stringContaining('reranking.model') },
    ],
  });
});
