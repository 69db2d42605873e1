import { fork, type ChildProcess } from 'node:child_process';
import { extname } from 'node:path';
import type { ParseRequest, Reply, Task } from './parser.worker.ts';

export interface ParserBounds {
  parseSeconds: number;
  parserMemoryBytes: number;
}

/** The process ended before it replied. */
export class ParserDied extends Error {
  readonly reason: 'memory' | 'time' | 'crash';

  constructor(reason: ParserDied['reason'], message: string) {
    super(message);
    this.reason = reason;
  }
}

/** Below the cap, so that V8 collects garbage before the watchdog would count it. */
const HEAP_SHARE = 0.8;
const LAST_WORDS = 8192;

/** A child process that does one task at a time, so that whatever ends it is that task's doing. */
export class ParserProcess {
  /** Settles once it takes tasks, or has ended. */
  readonly started: Promise<unknown>;
  readonly #child: ChildProcess;
  readonly #ended: Promise<ParserDied>;
  readonly #seconds: number;
  readonly #tokenizers = new Set<string>();
  #isLate = false;

  constructor({ parseSeconds, parserMemoryBytes }: ParserBounds) {
    this.#seconds = parseSeconds;
    const script = new URL(`./parser.worker${extname(import.meta.url)}`, import.meta.url);
    const child = fork(script, [String(process.pid), String(parserMemoryBytes)], {
      serialization: 'advanced',
      execArgv: [`--max-old-space-size=${Math.round((parserMemoryBytes * HEAP_SHARE) / 2 ** 20)}`],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let printed = '';
    child.stderr?.on('data', (chunk: Buffer) => (printed = (printed + chunk.toString()).slice(-LAST_WORDS)));
    // A failure to start or to send is followed by 'close'.
    child.on('error', (error) => (printed += error.message));
    this.#ended = new Promise((resolve) => {
      child.once('close', (code, signal) => {
        // V8 and the watchdog both say so.
        const reason = this.#isLate ? 'time' : printed.includes('out of memory') ? 'memory' : 'crash';
        resolve(
          new ParserDied(reason, `The parser ended with ${signal ?? `status ${String(code)}`}. ${printed}`),
        );
      });
    });
    this.#child = child;
    this.started = this.#nextMessage();
  }

  get isAlive(): boolean {
    return this.#child.connected && !this.#child.killed;
  }

  /** Has the window's tokeniser loaded, which for a large one takes seconds that are no document's fault. */
  async load(window: ParseRequest['window'], signal: AbortSignal): Promise<void> {
    if (!window.tokenizer || this.#tokenizers.has(window.tokenizer.json)) return;
    await this.run({ kind: 'load', window }, signal).catch(async (error: unknown) => {
      await this.end();
      throw error;
    });
    this.#tokenizers.add(window.tokenizer.json);
  }

  async run(task: Task, signal: AbortSignal): Promise<Reply> {
    await this.started;
    signal.throwIfAborted();
    const stop = (): void => void this.end();
    const timer = setTimeout(() => {
      this.#isLate = true;
      stop();
    }, this.#seconds * 1000);
    signal.addEventListener('abort', stop);
    try {
      this.#child.send(task);
      const reply = await this.#nextMessage();
      signal.throwIfAborted();
      if (reply instanceof ParserDied) throw reply;
      return reply as Reply;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
    }
  }

  async end(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#ended;
  }

  #nextMessage(): Promise<unknown> {
    return new Promise((resolve) => {
      const settle = (outcome: unknown): void => {
        this.#child.off('message', settle).off('close', closed);
        resolve(outcome);
      };
      const closed = (): void => settle(this.#ended);
      if (this.#child.connected) this.#child.on('message', settle).on('close', closed);
      else closed();
    });
  }
}
