import { extname } from 'node:path';
import { ShirabeError, type Probe } from '@shirabe/contracts';
import type { CollectionRow } from '@shirabe/database';
import { languageOf, questionKeywords, terms } from '@shirabe/language';
import { observe, retrievalOperation, retrievalReport } from '@shirabe/telemetry';
import { Piscina } from 'piscina';
import type { Rag } from '../rag.ts';
import { aboutEmbedding, embedQuery, type Embedded } from './query-vector.ts';
import { similarityTo, type Found, type Lookup, type Search } from './search.ts';
import type * as worker from './search.worker.ts';

type Task = 'search' | 'probe' | 'spell';
type RequestOf<Name extends Task> = Parameters<(typeof worker)[Name]>[0];
type ReplyOf<Name extends Task> = Extract<
  Awaited<ReturnType<(typeof worker)[Name]>>,
  { reply: unknown }
>['reply'];

/** How near a collection's description is to a query, by its words or by its meaning. */
async function nearness(
  description: string,
  query: string,
  { embedded, embedder }: Embedded,
): Promise<number> {
  const described = new Set(terms(description));
  const asked = questionKeywords(query);
  const overlap = asked.filter((keyword) => described.has(keyword)).length / Math.max(1, asked.length);
  const isReadable = description !== '' && embedded?.languages.includes(languageOf(query));
  const other = isReadable ? await embedder?.embedQuery(description).catch(() => undefined) : undefined;
  return Math.max(overlap, embedded && other ? similarityTo(embedded, other) : 0);
}

/** Embeds queries and runs searches in a worker thread, which takes on more while one waits for a server. */
export class Searcher {
  readonly #rag: Rag;
  readonly #pool: Piscina;

  constructor(rag: Rag, workerData: worker.SearchWorkerData) {
    this.#rag = rag;
    this.#pool = new Piscina({
      filename: new URL(`./search.worker${extname(import.meta.url)}`, import.meta.url).href,
      minThreads: 1,
      maxThreads: 1,
      concurrentTasksPerWorker: 16,
      // An idle worker's connections must still hear from their servers.
      atomics: 'disabled',
      recordTiming: false,
      workerData,
    });
    // A worker that dies is replaced, and its searches fail with the cause.
    this.#pool.on('error', (err: unknown) => rag.log.error({ err }, 'The search worker failed'));
  }

  search(collection: CollectionRow, request: Omit<Search, 'embedded'>): Promise<Found> {
    return observe(
      retrievalOperation(collection.name, request.query, request.k),
      () => this.#search(collection, request),
      ({ matches }) => retrievalReport(matches),
    );
  }

  async #search(collection: CollectionRow, request: Omit<Search, 'embedded'>): Promise<Found> {
    const { embedded, degraded } = await embedQuery(this.#rag, collection, request.query);
    const found = await this.#run('search', { ...request, embedded });
    return { ...found, ...aboutEmbedding(embedded, request), degraded: [...degraded, ...found.degraded] };
  }

  /** All in one task, as handing one over costs about as much as a probe. */
  async probe(
    collections: CollectionRow[],
    lookupIn: (collection: CollectionRow) => Lookup,
  ): Promise<Probe[]> {
    const prepared = await Promise.all(
      collections.map(async (collection) => {
        const lookup = lookupIn(collection);
        const query = await embedQuery(this.#rag, collection, lookup.query);
        const description = await nearness(collection.description, lookup.query, query);
        return { lookup: { ...lookup, embedded: query.embedded }, description };
      }),
    );
    const found = await this.#run(
      'probe',
      prepared.map(({ lookup }) => lookup),
    );
    return found.map((one, at) => ({ ...one, description: prepared[at]?.description ?? 0 }));
  }

  spell(request: RequestOf<'spell'>): Promise<ReplyOf<'spell'>> {
    return this.#run('spell', request);
  }

  async close(): Promise<void> {
    await this.#pool.run(null, { name: 'close' }).finally(() => this.#pool.destroy());
  }

  async #run<Name extends Task>(name: Name, request: RequestOf<Name>): Promise<ReplyOf<Name>> {
    const outcome = (await this.#pool.run(request, { name })) as worker.Outcome<ReplyOf<Name>>;
    if ('problem' in outcome) throw new ShirabeError(outcome.problem);
    return outcome.reply;
  }
}
