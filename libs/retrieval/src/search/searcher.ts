import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf, type Degradation, type Probe } from '@shirabe/contracts';
import { languageNames, languageOf, questionKeywords, terms } from '@shirabe/language';
import type { Embedder } from '@shirabe/models';
import { pool, type Pool } from 'workerpool';
import { awaitModel } from '../indexes/await-model.ts';
import { cosine } from '../indexes/vector-store.ts';
import type { Found, Lookup, QueryVector, Search } from './search.ts';
import type { SearchTasks } from './search.worker.ts';

/** Long enough for a cached model to load, so that the first question after a start gets it. A download isn't awaited. */
const LOAD_WAIT_MS = 5000;

/** Embeds queries and runs searches in a worker thread. */
export class Searcher {
  readonly #embedder: Embedder;
  readonly #pool: Pool;

  constructor(databasePath: string, embedder: Embedder) {
    this.#embedder = embedder;
    this.#pool = pool(fileURLToPath(new URL(`./search.worker${extname(import.meta.url)}`, import.meta.url)), {
      workerType: 'thread',
      minWorkers: 1,
      maxWorkers: 1,
      workerThreadOpts: { workerData: databasePath },
    });
  }

  async search(request: Omit<Search, 'embedded'>): Promise<Found> {
    const { embedded, degraded } = await this.#embed(request.query);
    const found = await this.#run('search', { ...request, embedded });
    return { ...found, degraded: [...degraded, ...found.degraded] };
  }

  async probe(lookup: Omit<Lookup, 'embedded'>, description: string): Promise<Probe> {
    const { embedded } = await this.#embed(lookup.query);
    const found = await this.#run('probe', { ...lookup, embedded });
    const described = new Set(terms(description));
    const asked = questionKeywords(lookup.query);
    const overlap = asked.filter((keyword) => described.has(keyword)).length / Math.max(1, asked.length);
    const isReadable = description !== '' && embedded?.languages.includes(languageOf(lookup.query));
    const other = isReadable ? (await this.#embed(description)).embedded : undefined;
    return {
      ...found,
      description: Math.max(overlap, embedded && other ? cosine(embedded.vector, other.vector) : 0),
    };
  }

  spell(request: Parameters<SearchTasks['spell']>[0]): ReturnType<SearchTasks['spell']> {
    return this.#run('spell', request);
  }

  async close(): Promise<void> {
    await this.#pool.terminate();
  }

  async #run<Task extends keyof SearchTasks>(
    task: Task,
    request: Parameters<SearchTasks[Task]>[0],
  ): Promise<Awaited<ReturnType<SearchTasks[Task]>>> {
    return (await this.#pool.exec(task, [request])) as Awaited<ReturnType<SearchTasks[Task]>>;
  }

  async #embed(text: string): Promise<{ embedded?: QueryVector; degraded: Degradation[] }> {
    await awaitModel(this.#embedder, LOAD_WAIT_MS);
    const state = this.#embedder.state();
    const without = (code: string, why: string) => ({
      degraded: [{ component: 'embedding_model', code, detail: `Searched by keyword alone. ${why}` }],
    });
    if (state.status === 'off') return { degraded: [] };
    if (state.status === 'loading') return without('loading', 'The embedding model is still loading.');
    if (state.status === 'unavailable') return without('unavailable', state.reason);

    const { id, name, languages } = state.model;
    const language = languageOf(text);
    const detail = `${name} does not read ${languageNames[language]}, so the search went mostly by keyword and stays within that language.`;
    try {
      return {
        embedded: { vector: await this.#embedder.embedQuery(text), model: id, languages },
        degraded: languages.includes(language)
          ? []
          : [{ component: 'embedding_model', code: 'unsupported_language', detail }],
      };
    } catch (error) {
      return without('unavailable', messageOf(error));
    }
  }
}
