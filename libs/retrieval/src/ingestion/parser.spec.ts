import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { limits } from '@shirabe/contracts';
import { LeaseLost } from '@shirabe/database';
import { scratchFolder } from '@shirabe/testing';
import type { ParserBounds } from './parser-process.ts';
import { Parser } from './parser.ts';
import type { ParseRequest } from './parser.worker.ts';

const ABOUT = {
  fileName: 'a.txt',
  encoding: null,
  title: null,
  fallbackTitle: 'a',
  window: { maxTokens: 64 },
};
const SENTENCE = 'It is so. ';
/** Seconds of work in one synchronous stretch. */
const HARD_BYTES = 20_000_000;

const file = (bytes: number): ParseRequest => ({ ...ABOUT, bytes: Buffer.alloc(bytes, SENTENCE) });
const [small, hard] = [file(SENTENCE.length), file(HARD_BYTES)];
const READ = { text: SENTENCE };

describe('the parser', () => {
  const folder = scratchFolder();
  let parser: Parser;
  let children: ChildProcess[];
  let onChild: (child: ChildProcess) => void;
  const listen = (message: unknown): void => {
    const { process: child } = message as { process: ChildProcess };
    children.push(child);
    onChild(child);
  };
  const start = (bounds: Partial<ParserBounds> = {}, patienceMs?: number): void => {
    parser = new Parser({ ...limits, ...bounds }, patienceMs);
  };
  const living = (): ChildProcess[] =>
    children.filter(({ signalCode, exitCode }) => !signalCode && exitCode === null);

  beforeEach(() => {
    [children, onChild] = [[], () => undefined];
    subscribe('child_process', listen);
  });
  afterEach(async () => {
    unsubscribe('child_process', listen);
    await parser.close();
  });

  it.each([
    ['time', { parseSeconds: 2 }, hard, /time limit of 2 seconds/],
    // Its bytes and their copies are outside the heap, and the heap's own limit would never see them.
    [
      'memory',
      { parserMemoryBytes: 200 * 2 ** 20 },
      { ...file(150 * 2 ** 20), fileName: 'a.unknown' },
      /memory limit of 200 MB/,
    ],
  ])(
    'fails a file that is past its %s, and not the one that waited behind it',
    async (_, bounds, request, message) => {
      start(bounds);
      expect(await Promise.allSettled([parser.parse(request), parser.parse(small)])).toMatchObject([
        { reason: { code: 'too_large', message: expect.stringMatching(message) } },
        { value: READ },
      ]);
    },
  );

  it.each([
    [1, { value: READ }],
    [2, { reason: { code: 'unreadable_document', message: expect.stringContaining('crashed') } }],
  ])('gives a file a second try, and no third, when its process dies %i times', async (deaths, outcome) => {
    start();
    onChild = (child) => children.length <= deaths && child.once('message', () => child.kill('SIGKILL'));
    expect(await Promise.allSettled([parser.parse(small)])).toMatchObject([outcome]);
    expect(await parser.parse(small)).toMatchObject(READ);
  });

  it('serves small files and keywords beside hard files, and stops those when their job is cancelled', async () => {
    start({}, 700);
    const job = new AbortController();
    const outcomes = Promise.allSettled([parser.parse(hard, job.signal), parser.parse(hard, job.signal)]);
    expect(await parser.parse(small)).toMatchObject(READ);
    expect(await parser.analyse([{ id: 1, search_text: 'pumps' }])).toMatchObject([{ passageId: 1 }]);
    job.abort(new LeaseLost());
    expect(await outcomes).toEqual(Array(2).fill({ status: 'rejected', reason: job.signal.reason }));
    while (living().length > 1) await sleep(20);
  });

  it('keeps a process whose tokeniser was slow to load', async () => {
    const tokenizer = { json: join(folder, 'slow.json'), config: join(folder, 'config.json') };
    const model = { type: 'WordPiece', unk_token: '?', vocab: { '?': 0 } };
    const steps = { normalizer: null, pre_tokenizer: null, post_processor: null, decoder: null };
    execFileSync('mkfifo', [tokenizer.json]);
    await writeFile(tokenizer.config, '{}');
    start({}, 2000);
    await parser.analyse([]);
    const parsing = parser.parse({ ...small, window: { maxTokens: 64, tokenizer } });
    await sleep(2200);
    await writeFile(tokenizer.json, JSON.stringify({ model, added_tokens: [], ...steps }));
    expect(await parsing).toMatchObject(READ);
    expect(living()).toHaveLength(1);
  });

  it('finishes files that moved to the slow lane, and gives their memory back', async () => {
    start({}, 1);
    const parsed = await Promise.all([parser.parse(file(1_000_000)), parser.parse(file(100_000))]);
    expect(parsed.map(({ text }) => text.length)).toEqual([1_000_000, 100_000]);
    expect(living()).toEqual([]);
  });

  it('hands work back as a lost lease when it is closed', async () => {
    start();
    const outcomes = Promise.allSettled([parser.parse(hard), parser.parse(small)]);
    await sleep(10);
    await parser.close();
    expect(await outcomes).toMatchObject(Array(2).fill({ reason: expect.any(LeaseLost) }));
    expect(living()).toEqual([]);
  });
});

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, nothing may be there to reap an orphan.
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

it('a parser that is stuck in a loop ends when its parent is killed', async () => {
  const watchdog = new URL('./parser-watchdog.worker.ts', import.meta.url).href;
  const stuck = `new worker_threads.Worker(new URL('${watchdog}'), { workerData: { parentPid: process.ppid, memoryBytes: 2 ** 40 } })
    .on('online', () => { fs.writeSync(1, String(process.pid)); for (const end = Date.now() + 90_000; Date.now() < end; ); })`;
  const script = `child_process.spawn(process.execPath, ['-e', process.argv[1]], { stdio: 'inherit' })`;
  const parent = spawn(process.execPath, ['-e', script, stuck]);
  const pid = Number(String(await once(parent.stdout, 'data')));
  expect(isRunning(pid)).toBe(true);
  parent.kill('SIGKILL');
  while (isRunning(pid)) await sleep(20);
});
