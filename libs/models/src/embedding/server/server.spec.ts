import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { EmbeddingSettings, messageOf } from '@shirabe/contracts';
import {
  eventually,
  hashedWords,
  startEmbeddingServer,
  type EmbeddingReply,
  type EmbeddingRequest,
  type EmbeddingServer,
} from '@shirabe/testing';
import * as fc from 'fast-check';
import type { Embedder, EmbedderOptions, EmbeddingModel } from '../embedder.ts';
import { createEmbedder, createEmbedders } from '../embedders.ts';
import { isSameModel, PROBE } from '../fingerprint.ts';
import { PAIRS } from '../similarity-pairs.ts';
import { cosine, normalise } from '../vectors.ts';
import { windowsOf } from './windows.ts';

const KEY = 'sk-test-0123456789';
const NONE = new Float32Array();
const opened: Embedder[] = [];
let server: EmbeddingServer;

const settingsOf = (more: Partial<EmbeddingSettings> = {}) =>
  EmbeddingSettings.parse({ model: 'small', base_url: server.url, ...more });
const vectorOf = (text: string) => normalise(hashedWords(text, 'small', 256));
const refusal = (status: number, message: string, code?: string) => ({
  status,
  body: { error: { message, code } },
});
const never = () => new Promise<undefined>(() => undefined);
const numbered = (length: number) => Array.from({ length }, (_, at) => `passage number${at}`);
const unavailable = (message: RegExp) => ({ code: 'unavailable', message: expect.stringMatching(message) });

function open(settings?: Partial<EmbeddingSettings>, options?: Partial<EmbedderOptions>): Embedder {
  const embedder = createEmbedder(settingsOf(settings), { cache: '', retryMs: 16, ...options });
  opened.push(embedder);
  return embedder;
}

function modelOf(embedder: Embedder): Promise<EmbeddingModel> {
  return eventually(() => {
    const state = embedder.state();
    if (state.status !== 'ready') throw new Error(JSON.stringify(state));
    return state.model;
  });
}

async function ready(...given: Parameters<typeof open>): Promise<Embedder> {
  const embedder = open(...given);
  await embedder.settled();
  server.requests.length = 0;
  return embedder;
}

beforeEach(async () => {
  server = await startEmbeddingServer();
});
afterEach(async () => {
  await Promise.all(opened.splice(0).map((embedder) => embedder.close()));
  await server.close();
  delete process.env.OPENAI_API_KEY;
  delete process.env.EMBEDDING_KEY;
});

describe('a model on a server', () => {
  it('gives each text its own vector of unit length, after its prefix', async () => {
    const embedder = open({ query_prefix: 'query: ', passage_prefix: 'passage: ' });
    const texts = numbered(150);
    expect(await embedder.embedPassages(texts)).toEqual(texts.map((text) => vectorOf(`passage: ${text}`)));
    expect(await embedder.embedQuery('why?')).toEqual(vectorOf('query: why?'));
    expect(server.requests[0]?.body.encoding_format).toBe('float');
  });

  it('embeds an empty text, which OpenAI would refuse', async () => {
    expect(await open().embedPassages(['', 'word'])).toEqual([vectorOf('.'), vectorOf('word')]);
  });

  it('has an id that follows what changes its vectors, and not the address or key', async () => {
    const moved = { base_url: `${server.url}/`, api_key: KEY };
    const others = [{ model: 'large' }, { dimensions: 64 }, { passage_prefix: 'p: ' }];
    const [first, ...rest] = await Promise.all([{}, moved, ...others].map((more) => modelOf(open(more))));
    expect(rest.map(({ id }) => id === first?.id)).toEqual([true, false, false, false]);
    expect(rest.map(({ dimensions }) => dimensions)).toEqual([256, 256, 64, 256]);
  });

  it('sends only the key that its settings name', async () => {
    Object.assign(process.env, { OPENAI_API_KEY: 'stray', EMBEDDING_KEY: `${KEY}\n` });
    const sent = [];
    for (const settings of [{}, { api_key: 'given' }, { api_key_env: 'EMBEDDING_KEY' }]) {
      await open(settings).settled();
      sent.push(server.requests.at(-1)?.headers.authorization);
    }
    expect(sent).toEqual([undefined, 'Bearer given', `Bearer ${KEY}`]);
    await expect(
      open({ api_key_env: 'NOT_SET' }, { section: 'embedding_models.big' }).embedQuery('x'),
    ).rejects.toMatchObject(unavailable(/no key.*embedding_models\.big\.api_key_env/));
  });

  it('starts a named model only when it is first used', async () => {
    const embedders = createEmbedders({ a: settingsOf(), b: settingsOf({ model: 'b' }) }, () => ({
      cache: '',
    }));
    await embedders.get('b')?.settled();
    expect(new Set(server.requests.map(({ body }) => body.model))).toEqual(new Set(['b']));
    expect([embedders.names, embedders.get('constructor')]).toEqual([['a', 'b'], undefined]);
    await embedders.close();
    await expect(embedders.get('a')?.embedQuery('x')).rejects.toMatchObject(unavailable(/shutting down/));
  });
});

describe('rate limits', () => {
  it.each([
    ['at the very first call', open],
    ['later', ready],
  ])('are waited out %s, with the reason told', async (_, start) => {
    const embedder = await start();
    let left = 8;
    server.script = () => (left-- > 0 ? { status: 429, headers: { 'retry-after': '0.01' } } : undefined);
    const reasons: (string | null)[] = [];
    const vectors = await embedder.embedPassages(['one'], undefined, (reason) => reasons.push(reason));
    expect(vectors).toEqual([vectorOf('one')]);
    expect(reasons).toEqual([expect.stringMatching(/429.*rate limit/), null]);
  });

  it.each(['600', new Date(Date.now() + 600_000).toUTCString()])(
    'keep to Retry-After, until the job is cancelled',
    async (after) => {
      const [embedder, job] = [await ready(), new AbortController()];
      server.script = ({ texts }) =>
        texts.includes('one') ? { status: 429, headers: { 'retry-after': after } } : undefined;
      const vectors = embedder.embedPassages(['one'], job.signal);
      for (const text of numbered(20)) await embedder.embedQuery(text);
      job.abort(new Error('cancelled'));
      await expect(vectors).rejects.toThrow('cancelled');
      expect(server.texts().filter((text) => text === 'one')).toHaveLength(1);
      expect(embedder.state().status).toBe('ready');
    },
  );

  it('hold up neither start-up nor shutdown', async () => {
    server.script = () => ({ status: 429, headers: { 'retry-after': '600' } });
    const embedder = open();
    expect(await embedder.settled()).toEqual({ status: 'loading', reason: expect.stringContaining('429') });
    const waiting = embedder.embedPassages(['one']).catch(messageOf);
    await embedder.close();
    expect(await waiting).toMatch(/shutting down/);
  });
});

describe('a failing server', () => {
  const each =
    (vector: unknown[]) =>
    ({ texts }: EmbeddingRequest) => ({ vectors: texts.map(() => vector) });

  it.each<[string, (request: EmbeddingRequest) => EmbeddingReply | Promise<undefined>, RegExp]>([
    ['an exhausted quota', () => refusal(429, 'No credit', 'insufficient_quota'), /quota is used up/],
    [
      'a refused key',
      () => refusal(401, 'Bad key sk-test-***789'),
      /answered 401\. Check embedding\.api_key/,
    ],
    ['an unknown model', () => refusal(404, `No such model for ${KEY}`), /404 \(No such model for \[key\]\)/],
    ['a refusal of everything', () => refusal(400, 'No'), /400.*embedding\.model/],
    ['an outage', () => ({ status: 503 }), /503.*server's log/],
    ['a broken connection', () => ({ drop: true }), /no readable reply.*base_url/],
    ['silence', never, /did not answer in 0\.5 seconds.*timeout_seconds/],
    ['another kind of reply', () => ({ status: 200, body: {} }), /no list of vectors/],
    ['too few vectors', () => ({ vectors: [[1]] }), /1 vectors for 2 texts/],
    ['a value that is no number', each([1, null]), /finite numbers/],
    ['a vector of zeros', each([0, 0]), /all zeros/],
    ['other dimensions', each([1, 2]), /2 dimensions instead of 256/],
  ])('is named for %s, and used again once it works', async (_, fault, reason) => {
    const embedder = open({ api_key: KEY, timeout_seconds: fault === never ? 0.5 : 60 });
    await modelOf(embedder);
    server.script = fault;
    await expect(embedder.embedPassages(['one'])).rejects.toMatchObject(unavailable(reason));
    expect(embedder.state()).toEqual({
      status: 'unavailable',
      reason: expect.not.stringContaining('sk-test'),
    });
    server.script = () => undefined;
    await modelOf(embedder);
    expect(await embedder.embedPassages(['one'])).toEqual([vectorOf('one')]);
  });

  it('is found once it starts, and a brief outage then costs no passage', async () => {
    server.script = () => ({ drop: true });
    const embedder = open();
    expect((await embedder.settled()).status).toBe('unavailable');
    server.script = () => undefined;
    await modelOf(embedder);
    let left = 3;
    server.script = () => (left-- > 0 ? { status: 502 } : undefined);
    expect(await embedder.embedPassages(['one'])).toEqual([vectorOf('one')]);
  });

  it('keeps one question waiting, and none after it until it is back', async () => {
    const embedder = await ready();
    let release = (): void => undefined;
    const held = new Promise<undefined>(
      (resolve) =>
        (release = () => {
          resolve(undefined);
        }),
    );
    server.script = () => held;
    for (const question of ['first', 'second'])
      await expect(embedder.embedQuery(question)).rejects.toMatchObject(unavailable(/in 4 seconds/));
    expect(server.texts()).not.toContain('second');
    release();
    expect(await eventually(() => embedder.embedQuery('third'))).toEqual(vectorOf('third'));
  }, 20_000);

  it('is noticed when it ignores the dimensions that were asked for', async () => {
    server.script = each([1, 2, 3]);
    await expect(open({ dimensions: 2 }).embedQuery('x')).rejects.toMatchObject(
      unavailable(/3 dimensions instead of 2.*embedding\.dimensions/),
    );
  });
});

describe("a server's limits", () => {
  it.each([
    [413, 'Too many inputs', 1],
    [400, 'Too many inputs', 5],
    [429, 'Request too large for small', 5],
  ])('are learnt from a %i (%s) past %i texts', async (status, message, most) => {
    server.script = ({ texts }) => (texts.length > most ? refusal(status, message) : undefined);
    const [embedder, texts] = [await ready(), numbered(20)];
    expect(await embedder.embedPassages(texts)).toEqual(texts.map(vectorOf));
    expect(server.requests.filter((request) => request.texts.length > most)).toEqual([]);
  });

  it.each([
    ['that it refuses', 8192, refusal(500, 'input (902 tokens) is too large to process')],
    ['beyond its window', 100, refusal(401, 'It was sent whole')],
  ])('leave out no part of a passage %s', async (_, window, reply) => {
    const embedder = await ready({ window });
    server.script = ({ texts }) => (texts.some(({ length }) => length > 400) ? reply : undefined);
    const [long = NONE, short] = await embedder.embedPassages([
      `${'apples '.repeat(99)}${'quince '.repeat(99)}`,
      'one',
    ]);
    for (const word of ['apples', 'quince']) expect(cosine(long, vectorOf(word))).toBeGreaterThan(0.5);
    expect([cosine(long, long), short]).toEqual([expect.closeTo(1, 4), vectorOf('one')]);
  });

  it('cut no character in two and lose none', () => {
    const texts = fc.string({ unit: fc.constantFrom('a', 'word ', '調', '。', '𠮷', '\n'), size: 'large' });
    fc.assert(
      fc.property(texts, fc.integer({ min: 1, max: 60 }), (text, room) => {
        const windows = windowsOf(text, room);
        expect(windows.join('')).toBe(text);
        expect(windows.filter((window) => /\p{Surrogate}/u.test(window))).toEqual([]);
      }),
      { seed: 4 },
    );
  });
});

describe('another model behind the same name', () => {
  it.each<[string, (embedder: Embedder) => Promise<unknown>]>([
    ['passage', (embedder) => embedder.embedPassages(['one'])],
    ['question', (embedder) => embedder.embedQuery('one')],
  ])('is noticed at the next %s, and gets another fingerprint', async (_, embed) => {
    const embedder = await ready();
    const [before, cached] = [await modelOf(embedder), await embedder.embedQuery('cached')];
    server.weights = 'retrained';
    await expect(embed(embedder)).rejects.toMatchObject(unavailable(/no longer the model/));
    expect(isSameModel((await modelOf(embedder)).fingerprint, before.fingerprint)).toBe(false);
    expect(await embedder.embedQuery('cached')).not.toEqual(cached);
  });

  it('is noticed while nothing is embedded', async () => {
    const embedder = await ready({}, { retryMs: 1 });
    server.weights = 'retrained';
    await eventually(async () => {
      expect(isSameModel((await modelOf(embedder)).fingerprint, vectorOf(PROBE))).toBe(false);
    });
  });

  it('is not seen in vectors that only jitter', async () => {
    const embedder = await ready();
    server.script = ({ texts }) => ({
      vectors: texts.map((text) => [...vectorOf(text)].map((value, at) => value + Math.sin(at) / 300)),
    });
    expect(await embedder.embedPassages(['one'])).toHaveLength(1);
  });
});

describe('similarities', () => {
  it('come out the same from a model that crowds them into a narrow band', async () => {
    const [question, passage] = PAIRS[0] ?? ['', ''];
    async function mapped(embedder: Embedder): Promise<number> {
      const { offset, scale } = (await modelOf(embedder)).similarity;
      const [vector = NONE] = await embedder.embedPassages([passage]);
      return offset + scale * cosine(await embedder.embedQuery(question), vector);
    }
    const wide = await mapped(open());
    server.script = ({ texts }) => ({ vectors: texts.map((text) => [...vectorOf(text), 2]) });
    expect(await mapped(open())).toBeCloseTo(wide, 3);
  });

  it('count for nothing when the model tells no texts apart', async () => {
    server.script = ({ texts }) => ({ vectors: texts.map(() => [1, 2]) });
    expect((await modelOf(open())).similarity.scale).toBe(0);
  });
});
