import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { CrossEncoderSettings } from '@shirabe/contracts';
import { scratchFolder } from '@shirabe/testing';
import { writeTinyCrossEncoder } from '@shirabe/testing/tiny-cross-encoder';
import { createEntailer, createReranker, type Reranker } from './cross-encoder.ts';
import { batchesByLength } from './framing.ts';

const cache = scratchFolder();
let reranker: Reranker;
const settings = (name: string) => CrossEncoderSettings.parse({ model: join(cache, name), window: 32 });

beforeAll(async () => {
  await writeTinyCrossEncoder(join(cache, 'ranks'), ['LABEL_0'], { up: [1], down: [-10] });
  await writeTinyCrossEncoder(join(cache, 'infers'), ['CONTRADICTION', 'NEUTRAL', 'ENTAILMENT'], {
    yes: [0, 0, Math.log(8)],
  });
  reranker = createReranker(settings('ranks'), { cache });
});
afterAll(() => reranker.close());

it('gives each passage its own score, in order, whatever is batched with it', async () => {
  const counts = [20, 1, 19, 0, 7, 21, 18, 2, 9, 8, 20];
  const passages = counts.map((count) => 'up '.repeat(count));
  expect(await reranker.score('down', passages)).toEqual(counts.map((count) => 2 * count - 10));
  expect(await reranker.score('down', [])).toEqual([]);
});

it('cuts the longer text of a pair to fit the window', async () => {
  const [query, passage] = ['down '.repeat(1e5), 'up '.repeat(1e5)];
  expect(await reranker.score('down', [passage])).toEqual([-10 + 2 * 28]);
  expect(await reranker.score(query, ['up', passage])).toEqual([-10 * 28 + 2, -10 * 14 + 2 * 15]);
});

it('batches only rows of like length', () => {
  const rows = [10, 200, 11, 210, 205].map((length) => ({ ids: Array<number>(length).fill(0), types: [] }));
  const lengths = batchesByLength(rows).map((batch) => batch.map(({ ids }) => ids.length));
  expect(lengths).toEqual([[210, 205], [200], [11, 10]]);
});

it('stops when the caller has given up', async () => {
  await expect(reranker.score('up', ['up'], AbortSignal.abort(new Error('gone')))).rejects.toThrow('gone');
});

it("reads an entailment model's outputs by their names", async () => {
  const entailer = createEntailer(settings('infers'), { cache });
  const found = await entailer.infer([['yes', 'so']]).finally(() => entailer.close());
  expect(found).toEqual([{ entailed: expect.closeTo(0.8), contradicted: expect.closeTo(0.1) }]);
});

it.each([
  [createReranker, 'infers', /gives 3 scores.*reranking\.model/],
  [createEntailer, 'ranks', /names no output "entailment".*entailment\.model/],
  [createEntailer, 'missing', /entailment model in .* no readable config\.json/],
])('names a model that is missing or of the wrong kind: %#', async (create, name, reason) => {
  const model = create(settings(name), { cache });
  const state = await model.settled().finally(() => model.close());
  expect(state).toEqual({ status: 'unavailable', reason: expect.stringMatching(reason) });
});

it('is off by default', async () => {
  const none = createReranker(CrossEncoderSettings.parse({}), { cache });
  expect(none.state()).toEqual({ status: 'off' });
  await expect(none.score('up', ['up'])).rejects.toThrow('Set reranking.model');
});
