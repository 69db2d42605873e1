import { setTimeout as sleep } from 'node:timers/promises';
import { formatBytes, limits, ShirabeError, type Problem } from '@shirabe/contracts';
import { LeaseLost } from '@shirabe/database';
import PQueue from 'p-queue';
import type { Keywords } from '../indexes/keyword-index.ts';
import { ParserDied, ParserProcess, type ParserBounds } from './parser-process.ts';
import type { Parsed, ParseRequest, Reply, Task } from './parser.worker.ts';

/** How long one document may keep the others waiting. */
const PATIENCE_MS = 5000;
/** A process that has grown past this is replaced, as V8 is slow to give memory back. */
const RESTING_BYTES = 384 * 2 ** 20;

function refusal(cause: ParserDied, { parseSeconds, parserMemoryBytes }: ParserBounds): ShirabeError {
  if (cause.reason === 'crash') {
    const detail = 'Reading it crashed the parser twice. Split the document, or save it again.';
    return new ShirabeError('unreadable_document', detail, { cause });
  }
  const limit =
    cause.reason === 'time'
      ? `time limit of ${parseSeconds} seconds`
      : `memory limit of ${formatBytes(parserMemoryBytes)}`;
  return new ShirabeError('too_large', `Reading it went past the ${limit}. Split the document.`, { cause });
}

/**
 * Reads documents in child processes, where a hard one can't stall questions or take the service down.
 * Every task starts in the quick lane, and a document that lingers there moves to the slow one.
 */
export class Parser {
  readonly #bounds: ParserBounds;
  readonly #patienceMs: number;
  readonly #quick = new PQueue({ concurrency: 1 });
  readonly #slow = new PQueue({ concurrency: 1 });
  readonly #closing = new AbortController();
  #resting: ParserProcess | undefined;

  constructor(bounds: ParserBounds = limits, patienceMs = PATIENCE_MS) {
    this.#bounds = bounds;
    this.#patienceMs = patienceMs;
  }

  /** Throws a ShirabeError when the document is at fault, and the signal's reason once that aborts. */
  async parse(request: ParseRequest, signal?: AbortSignal): Promise<Parsed> {
    const attempt = (): Promise<unknown> => this.#run({ kind: 'parse', request }, signal);
    const result = (await attempt()
      .catch((error: unknown) => {
        // A crash may have come from outside, but a limit would only be met again.
        if (error instanceof ParserDied && error.reason === 'crash') return attempt();
        throw error;
      })
      .catch((error: unknown) => {
        throw error instanceof ParserDied ? refusal(error, this.#bounds) : error;
      })) as Parsed | Problem;
    if ('code' in result) throw new ShirabeError(result);
    return result;
  }

  async analyse(passages: { id: number; search_text: string }[]): Promise<Keywords[]> {
    return (await this.#run({ kind: 'analyse', passages })) as Keywords[];
  }

  /** Work that this cuts short fails as a lost lease: its job is handed back, and no document is blamed. */
  async close(): Promise<void> {
    this.#closing.abort(new LeaseLost());
    await this.#quick.onIdle();
    await Promise.all([this.#slow.onIdle(), this.#resting?.end()]);
  }

  #run(task: Task, cancel?: AbortSignal): Promise<unknown> {
    const signal = AbortSignal.any([this.#closing.signal, ...(cancel ? [cancel] : [])]);
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    // The caller is let go at once, but a lane stays taken until its process has ended.
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    const priority = task.kind === 'analyse' ? 1 : 0;
    this.#quick.add(async () => resolve((await this.#start(task, signal)).reply), { priority }).catch(reject);
    return promise.then(({ result }) => result).finally(() => signal.removeEventListener('abort', abort));
  }

  /** Returns when the quick lane is free again, which may be before the reply is there. */
  async #start(task: Task, signal: AbortSignal): Promise<{ reply: Promise<Reply> }> {
    signal.throwIfAborted();
    const child = this.#resting?.isAlive ? this.#resting : new ParserProcess(this.#bounds);
    this.#resting = undefined;
    await child.started;
    if (task.kind === 'parse') await child.load(task.request.window, signal);
    const reply = child.run(task, signal);
    const outcome = await this.#await(reply, task);
    if (outcome === 'lingers') return { reply: this.#moveAside(child, reply, task, signal) };
    if (outcome !== 'failed' && outcome.residentBytes <= RESTING_BYTES) this.#resting = child;
    else await child.end();
    return { reply };
  }

  async #await(reply: Promise<Reply>, task: Task): Promise<Reply | 'failed' | 'lingers'> {
    const outcome = reply.catch(() => 'failed' as const);
    if (task.kind === 'analyse') return outcome;
    const settled = new AbortController();
    const patience = sleep(this.#patienceMs, 'lingers' as const, { signal: settled.signal });
    return Promise.race([outcome, patience]).finally(() => settled.abort());
  }

  /** It keeps its process if the slow lane is free, and otherwise starts again when its turn comes. */
  #moveAside(child: ParserProcess, reply: Promise<Reply>, task: Task, signal: AbortSignal): Promise<Reply> {
    if (this.#slow.pending === 0) return this.#slow.add(() => reply.finally(() => child.end()));
    const ended = child.end();
    return this.#slow.add(async () => {
      await ended;
      signal.throwIfAborted();
      const fresh = new ParserProcess(this.#bounds);
      return fresh.run(task, signal).finally(() => fresh.end());
    });
  }
}
