import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, readFile, rm, truncate, writeFile } from 'node:fs/promises';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { EmbeddingSettings } from '@shirabe/contracts';
import envPaths from 'env-paths';
import type { DownloadProgress } from '../local/state.ts';
import type { Embedder, EmbedderOptions, EmbeddingModel } from './embedder.ts';
import { createEmbedder } from './embedders.ts';
import { measureLanguages } from './languages.ts';
import { measureSimilarity } from './similarity.ts';
import { loadTokenCounter } from './tokenizer.ts';

const defaults = EmbeddingSettings.parse({});
const userCache = join(envPaths('shirabe', { suffix: '' }).cache, 'models');
const folder = join(userCache, defaults.model);
const WEIGHTS = 'onnx/model_quantized.onnx';

const cleanups: (() => unknown)[] = [];
let real: Embedder;
let model: EmbeddingModel;

async function ready(embedder: Embedder): Promise<EmbeddingModel> {
  const state = await embedder.settled();
  if (state.status !== 'ready') throw new Error(JSON.stringify(state));
  return state.model;
}

function open(settings: Partial<EmbeddingSettings>, options: Partial<EmbedderOptions> = {}): Embedder {
  const embedder = createEmbedder({ ...defaults, ...settings }, { cache: userCache, ...options });
  cleanups.push(() => embedder.close());
  return embedder;
}

async function emptyCache(): Promise<string> {
  const cache = await mkdtemp(join(tmpdir(), 'shirabe-models-'));
  cleanups.push(() => rm(cache, { recursive: true }));
  return cache;
}

/** Serves the real model's files, except where `fault` answers first. */
async function startMirror(fault?: (file: string, response: ServerResponse) => unknown) {
  const files: string[] = [];
  const server = createServer((request, response) => {
    const file = request.url?.replace(`/hub/${defaults.model}/resolve/main/`, '') ?? '';
    files.push(file);
    if (!fault?.(file, response)) void readFile(join(folder, file)).then((bytes) => response.end(bytes));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close().closeAllConnections();
  };
  cleanups.push(close);
  return { mirror: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hub`, files, close };
}

async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await sleep(20);
}

function workers(): { pid: number; parent: number }[] {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).split('\n');
  return lines
    .filter((line) => line.includes('onnx.worker'))
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

function workerOf(parent: number | undefined): number {
  const worker = workers().find((candidate) => candidate.parent === parent);
  if (!worker) throw new Error('No worker is running');
  return worker.pid;
}

const dot = (a: Float32Array, b: Float32Array = a) =>
  a.reduce((sum, value, i) => sum + value * (b[i] ?? NaN), 0);
const unavailable = (reason: RegExp) => ({ status: 'unavailable', reason: expect.stringMatching(reason) });

beforeAll(async () => {
  real = createEmbedder(defaults, { cache: userCache });
  model = await ready(real);
}, 300_000);
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});
afterAll(() => real.close());

describe('embedding', () => {
  it('puts a question nearest to the passage that answers it, in vectors of unit length', async () => {
    const query = await real.embedQuery('How often is a declined payment tried again?');
    const [near, far] = await real.embedPassages([
      'A failed charge is retried 5 times.',
      'Cats sleep all day.',
    ]);
    expect(dot(query, near)).toBeGreaterThan(dot(query, far) + 0.3);
    expect(dot(query)).toBeCloseTo(1, 4);
    expect(near?.buffer.byteLength).toBe(model.dimensions * 4);
  });

  it('gives a text the same vector whatever is embedded with it', async () => {
    const [alone] = await real.embedPassages(['Retries back off.']);
    const [, together] = await real.embedPassages(['Unrelated words. '.repeat(30), 'Retries back off.', '']);
    expect(together).toEqual(alone);
  });

  it('reads maxTokens of a passage at once, and a longer one as the mean of its windows', async () => {
    const embedder = open({ window: 32, passage_prefix: 'passage: ' });
    const { maxTokens, tokenizer, id } = await ready(embedder);
    const full = `${'word '.repeat(maxTokens - 1)}cat`;
    const next = `${'rain '.repeat(maxTokens - 1)}dog`;
    const [first = [], second = [], both] = await embedder.embedPassages([full, next, `${full} ${next}`]);
    const sum = Float32Array.from(first, (value, at) => value + (second[at] ?? NaN));
    expect([maxTokens, tokenizer && (await loadTokenCounter(tokenizer))(full)]).toEqual([28, 28]);
    expect(dot(sum, both) / Math.sqrt(dot(sum))).toBeCloseTo(1, 5);
    expect(await embedder.embedQuery(`passage: ${full}`)).toEqual(first);
    expect(id).not.toBe(model.id);
  });

  it("leaves the default model's similarities as they are, and measuring it agrees", async () => {
    expect(model.similarity).toEqual({ offset: 0, scale: 1 });
    expect(await measureSimilarity((texts) => real.embedPassages(texts))).toEqual(model.similarity);
  });

  it('stretches the similarities of a model that crowds them together', async () => {
    const { similarity } = await ready(open({ pooling: 'cls' }));
    expect(similarity.scale).toBeGreaterThan(1.5);
    expect(similarity.offset).toBeLessThan(-0.5);
  });

  it('finds out that an English model reads no Japanese', async () => {
    expect(await measureLanguages((texts) => real.embedPassages(texts))).toEqual(['en']);
  });

  it('answers a question ahead of waiting passages', async () => {
    let done = 0;
    const passages = Array.from({ length: 10 }, () => real.embedPassages(['A passage.']).then(() => done++));
    await real.embedQuery('Am I first?');
    expect(done).toBeLessThanOrEqual(1);
    await Promise.all(passages);
  });

  it('keeps a cached question safe from what a caller does to its vector', async () => {
    (await real.embedQuery('shared')).fill(0);
    expect(dot(await real.embedQuery('shared'))).toBeCloseTo(1, 4);
  });

  it('stops embedding passages when the job is cancelled', async () => {
    const job = new AbortController();
    const vectors = real.embedPassages(['one', 'two', 'three'], job.signal);
    job.abort(new Error('cancelled'));
    await expect(vectors).rejects.toThrow('cancelled');
  });

  it('is off when the model is none', async () => {
    const embedder = open({ model: 'none' });
    expect(await embedder.settled()).toEqual({ status: 'off' });
    await expect(embedder.embedQuery('x')).rejects.toMatchObject({ code: 'unavailable' });
  });
});

describe("the model's process", () => {
  it('carries on through Ctrl-C, and is replaced when it dies', async () => {
    const [before] = await real.embedPassages(['still here']);
    const pid = workerOf(process.pid);
    process.kill(pid, 'SIGINT');
    await real.embedPassages(['still here']);
    expect(workerOf(process.pid)).toBe(pid);
    process.kill(pid, 'SIGKILL');
    expect(await real.embedPassages(['still here'])).toEqual([before]);
  });

  it('does not outlive a parent that is killed', async () => {
    const script = `import { createEmbedder } from '${new URL('embedders.ts', import.meta.url).href}';
      console.log((await createEmbedder(...${JSON.stringify([defaults, { cache: userCache }])}).settled()).status);`;
    const parent = spawn(process.execPath, ['--input-type=module', '-e', script]);
    await once(parent.stdout, 'data');
    const worker = workerOf(parent.pid);
    parent.kill('SIGKILL');
    await expect(until(() => workers().every(({ pid }) => pid !== worker))).resolves.toBeUndefined();
  });
});

describe('getting the model', () => {
  it('downloads from a mirror with progress, and after that asks the network for nothing', async () => {
    const [{ mirror, files }, cache] = [await startMirror(), await emptyCache()];
    const progress: DownloadProgress[] = [];
    const options = { cache, onProgress: (step: DownloadProgress) => progress.push(step) };
    expect((await ready(open({ mirror }, options))).id).toBe(model.id);
    const { length } = await readFile(join(folder, WEIGHTS));
    expect(progress.at(-1)).toEqual({ file: WEIGHTS, loaded: length, total: length });
    files.length = progress.length = 0;
    await ready(open({ mirror }, options));
    expect([files, progress]).toEqual([[], []]);
  });

  it('loads from a folder', async () => {
    expect((await ready(open({ model: folder }))).id).toBe(model.id);
  });

  it('lets two downloads share a cache, and replaces only the files that are later damaged', async () => {
    const [{ mirror, files }, cache] = [await startMirror(), await emptyCache()];
    await Promise.all([ready(open({ mirror }, { cache })), ready(open({ mirror }, { cache }))]);
    const weights = join(cache, defaults.model, WEIGHTS);
    await writeFile(weights, (await readFile(weights)).fill(0, 5e6, 6e6));
    await truncate(join(cache, defaults.model, 'tokenizer.json'), 100);
    files.length = 0;
    expect((await ready(open({ mirror }, { cache }))).id).toBe(model.id);
    expect(files).toEqual(['tokenizer.json', WEIGHTS]);
  });

  it.each<[string, (response: ServerResponse) => unknown, RegExp]>([
    ['a 404', (response) => response.writeHead(404).end(), /answered 404.*embedding\.mirror/],
    [
      'a login page',
      (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'),
      /web page/,
    ],
    [
      'a broken download',
      (response) => response.writeHead(200, { 'content-length': 99 }).destroy(),
      /not download/,
    ],
    ['a file that is no model', (response) => response.end('nonsense'), /failed to run.*embedding\.model/],
  ])('names %s, and recovers by itself once the mirror does', async (_, fault, reason) => {
    let broken = true;
    const { mirror } = await startMirror((file, response) => broken && file === WEIGHTS && fault(response));
    const changes: string[] = [];
    const onChange: EmbedderOptions['onChange'] = ({ status }) => changes.push(status);
    const embedder = open({ mirror }, { cache: await emptyCache(), retryMs: 200, onChange });
    await expect(embedder.embedQuery('x')).rejects.toMatchObject({ code: 'unavailable' });
    broken = false;
    expect(await embedder.settled()).toEqual(unavailable(reason));
    await until(() => changes.includes('ready'));
    expect(await embedder.embedQuery('x')).toEqual(await real.embedQuery('x'));
    expect(changes).toEqual(['unavailable', 'ready']);
  });

  it("names a refused connection, and never the mirror's password", async () => {
    const { mirror, close } = await startMirror();
    close();
    const state = await open(
      { mirror: mirror.replace('//', '//me:secret@') },
      { cache: await emptyCache() },
    ).settled();
    expect(state).toEqual(unavailable(/ECONNREFUSED/));
    expect(JSON.stringify(state)).not.toContain('secret');
  });

  it('names a folder without the model, and a relative path', async () => {
    expect(await open({ model: await emptyCache() }).settled()).toEqual(
      unavailable(/no readable config\.json/),
    );
    expect(await open({ model: '../model' }).settled()).toEqual(unavailable(/absolute path/));
  });

  it('closes in the middle of a download, leaving no partial file', async () => {
    const { mirror } = await startMirror((_, response) => response.writeHead(200).write('{'));
    const cache = await emptyCache();
    let started = false;
    const embedder = open({ mirror }, { cache, onProgress: () => (started = true) });
    await until(() => started);
    await embedder.close();
    expect(await readdir(join(cache, defaults.model))).toEqual([]);
  });
});
