import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ShirabeError, type Problem } from '@shirabe/contracts';
import { LeaseLost } from '@shirabe/database';
import { pool } from 'workerpool';
import type { Keywords } from '../indexes/keyword-index.ts';
import type { Parsed, ParseRequest } from './parser.worker.ts';

/** Reads documents in a child process, where a hard one can't stall questions or take the service down. */
export class Parser {
  readonly #pool = pool(
    fileURLToPath(new URL(`./parser.worker${extname(import.meta.url)}`, import.meta.url)),
    {
      workerType: 'process',
      maxWorkers: 1,
      forkOpts: { serialization: 'advanced', execArgv: [] },
    },
  );
  #isClosed = false;

  /** Throws a ShirabeError when the document is at fault. */
  async parse(request: ParseRequest): Promise<Parsed> {
    const attempt = () => this.#run<Parsed | Problem>('parse', request);
    const result = await attempt()
      .catch(attempt)
      .catch((cause: unknown) => {
        if (cause instanceof LeaseLost) throw cause;
        const detail = 'Reading it crashed the parser twice. Split the document, or save it again.';
        throw new ShirabeError('unreadable_document', detail, { cause });
      });
    if ('code' in result) throw new ShirabeError(result);
    return result;
  }

  analyse(passages: { id: number; search_text: string }[]): Promise<Keywords[]> {
    return this.#run('analyse', passages);
  }

  /** Work that this cuts short fails as a lost lease: its job is handed back, and no document is blamed. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#pool.terminate(true);
  }

  async #run<Result>(task: string, input: unknown): Promise<Result> {
    try {
      if (!this.#isClosed) return (await this.#pool.exec(task, [input])) as Result;
    } catch (error) {
      if (!this.#isClosed) throw error;
    }
    throw new LeaseLost();
  }
}
