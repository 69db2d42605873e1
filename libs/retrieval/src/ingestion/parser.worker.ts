import { createHash } from 'node:crypto';
import { extname } from 'node:path';
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import { checkText, toProblem, type Location, type Metadata, type Problem } from '@shirabe/contracts';
import { estimateTokens, readDocument, splitPassages } from '@shirabe/documents';
import { spellableWords, terms } from '@shirabe/language';
import type { EmbeddingModel } from '@shirabe/models';
import { loadTokenCounter } from '@shirabe/models/tokenizer';
import type { Keywords } from '../indexes/keyword-index.ts';

export interface ParseRequest {
  bytes: Uint8Array;
  fileName: string | null;
  encoding: string | null;
  title: string | null;
  /** The title of a document that is given none and has none. */
  fallbackTitle: string;
  /** Without the model's own tokeniser, token counts are cautious estimates. */
  window: { maxTokens: number; tokenizer?: EmbeddingModel['tokenizer'] };
}

export interface Parsed {
  title: string;
  text: string;
  metadata: Metadata;
  passages: { text: string; location: Location; searchText: string; hash: string }[];
  /** What was left out of a document that could be read, such as pages with no text. */
  warnings: { code: string; detail: string }[];
}

export type Task =
  | { kind: 'parse'; request: ParseRequest }
  | { kind: 'load'; window: ParseRequest['window'] }
  | { kind: 'analyse'; passages: { id: number; search_text: string }[] };

export interface Reply {
  result: Parsed | Problem | Keywords[] | null;
  /** But for what its tokenisers took, which a new process would need again. */
  residentBytes: number;
}

const counters = new Map<string, Promise<(text: string) => number>>();

function counterFor({ tokenizer }: ParseRequest['window']): Promise<(text: string) => number> {
  if (!tokenizer) return Promise.resolve(estimateTokens);
  const counter = counters.get(tokenizer.json) ?? loadTokenCounter(tokenizer);
  counters.set(tokenizer.json, counter);
  return counter;
}

let tokenizerBytes = 0;

async function load(window: ParseRequest['window']): Promise<null> {
  const before = process.memoryUsage.rss();
  await counterFor(window);
  tokenizerBytes += process.memoryUsage.rss() - before;
  return null;
}

async function parse(request: ParseRequest): Promise<Parsed | Problem> {
  const { bytes, fileName, encoding, window } = request;
  const countTokens = await counterFor(window);
  try {
    const document = await readDocument(bytes, { fileName, encoding: encoding ?? undefined });
    checkText(document.text.length);
    const title = request.title ?? document.title;
    // An id such as "4983" or a hash says nothing of the text, but a file's name does.
    const indexedTitle = title ?? (fileName === null ? '' : request.fallbackTitle);
    const drafts = splitPassages(document, { title: indexedTitle, maxTokens: window.maxTokens, countTokens });
    const passages = drafts.map((draft) => ({
      ...draft,
      hash: createHash('sha256').update(draft.searchText).digest('hex'),
    }));
    return {
      title: title ?? request.fallbackTitle,
      text: document.text,
      metadata: document.metadata,
      passages,
      warnings: document.warnings,
    };
  } catch (error) {
    return toProblem(error);
  }
}

function analyse(passages: { id: number; search_text: string }[]): Keywords[] {
  return passages.map(({ id, search_text }) => ({
    passageId: id,
    terms: terms(search_text),
    words: spellableWords(search_text),
  }));
}

// Ctrl-C reaches the whole process group, and the service hands its jobs back before it ends this process.
process.on('SIGINT', () => undefined);

const [parentPid, memoryBytes] = process.argv.slice(2).map(Number);
const watchdog = new URL(`./parser-watchdog.worker${extname(import.meta.url)}`, import.meta.url);
new Worker(watchdog, { workerData: { parentPid, memoryBytes } }).unref();

async function resultOf(task: Task): Promise<Reply['result']> {
  if (task.kind === 'load') return load(task.window);
  return task.kind === 'parse' ? parse(task.request) : analyse(task.passages);
}

async function answer(task: Task): Promise<void> {
  const result = await resultOf(task);
  process.send?.({ result, residentBytes: process.memoryUsage.rss() - tokenizerBytes } satisfies Reply);
}

// On a damaged file, pdf.js also rejects promises of its own that nothing awaits. The reader names the fault.
process.on('unhandledRejection', () => undefined);
process.on('message', (task: Task) => {
  answer(task).catch((error: unknown) => process.stderr.write(inspect(error), () => process.exit(1)));
});
process.send?.('ready');
