import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ShirabeError, type Problem } from '@shirabe/contracts';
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

  /** Throws a ShirabeError when the document is at fault. */
  async parse(request: ParseRequest): Promise<Parsed> {
    const attempt = async () => (await this.#pool.exec('parse', [request])) as Parsed | Problem;
    const result = await attempt()
      .catch(attempt)
      .catch((cause: unknown) => {
        const detail = 'Reading it crashed the parser twice. Split the document, or save it again.';
        throw new ShirabeError('unreadable_document', detail, { cause });
      });
    if ('code' in result) throw new ShirabeError(result);
    return result;
  }

  async analyse(passages: { id: number; search_text: string }[]): Promise<Keywords[]> {
    return (await this.#pool.exec('analyse', [passages])) as Keywords[];
  }

  async close(): Promise<void> {
    await this.#pool.terminate(true);
  }
}
