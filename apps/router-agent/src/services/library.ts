import {
  hasCode,
  headingTrail,
  messageOf,
  ShirabeError,
  type Degradation,
  type Filter,
  type KeywordWeights,
  type Match,
  type Passage,
  type Probe,
  type ragMessages,
  type Source,
  type Tuning,
  type UsedModel,
} from '@shirabe/contracts';
import type { CollectionRow } from '@shirabe/database';
import type { Api, Call } from '@shirabe/messaging';

type RagApi = Api<typeof ragMessages>;

/** The client of the RAG service with a given name. */
export type RagClients = (service: string) => RagApi;

export interface ReadPassage extends Passage {
  source: Source;
  /** Its title and headings. */
  context: string;
  /** Feedback said that its document answers the question. */
  vouched?: boolean;
}

export interface Ranked {
  collection: string;
  service: string;
  matches: Match[];
  weights: KeywordWeights;
}

export interface LibraryOptions {
  clients: RagClients;
  /** Those that the request may use. */
  collections: CollectionRow[];
  call: Call;
  tuning: Tuning;
  release?: string;
  used?: (model: UsedModel) => void;
  filter?: Filter;
  degrade: (...degraded: Degradation[]) => void;
}

/** The RAG services as one request sees them. A service that fails is named in `degraded`, and the others carry on. */
export class Library {
  readonly #read = new Map<number, ReadPassage>();
  readonly #down = new Set<string>();

  constructor(private readonly options: LibraryOptions) {}

  /** The collections whose service failed. */
  unreached(): string[] {
    return this.options.collections.filter(({ service }) => this.#down.has(service)).map(({ name }) => name);
  }

  /** A cheap look at each collection that has documents for the caller. */
  async probe(query: string): Promise<(Probe & { about: string })[]> {
    const { collections, filter, tuning, release } = this.options;
    const probes = await this.#askEach(collections, (rag, rows, call) =>
      rag.probe({ query, filter, tuning, release, collections: rows.map(({ name }) => name) }, call),
    );
    const about = new Map(collections.map(({ name, description }) => [name, description]));
    return probes
      .filter(({ has_documents }) => has_documents)
      .map((probe) => ({ ...probe, about: about.get(probe.collection) ?? '' }));
  }

  async search(names: string[], request: { query: string; added?: string; k: number }): Promise<Ranked[]> {
    const { collections, filter, tuning, release, degrade, used } = this.options;
    const searches = names.map((name) =>
      this.#askEach(
        collections.filter((row) => row.name === name),
        async (rag, _, call, service) => {
          const { matches, weights, degraded, model } = await rag.search(
            { ...request, collection: name, filter, tuning, release },
            call,
          );
          degrade(...degraded);
          if (model) used?.({ role: 'embedding', name: model });
          for (const { passage, vouched } of matches) this.#keep(service, passage, vouched);
          return [{ collection: name, service, matches, weights }];
        },
      ),
    );
    return (await Promise.all(searches)).flat();
  }

  /** In the order given. A resumed run reads them again, and one that has been withdrawn meanwhile is undefined. */
  async passages(refs: { id: number; service: string }[]): Promise<(ReadPassage | undefined)[]> {
    await this.#askEach(
      refs.filter(({ id }) => !this.#read.has(id)),
      async (rag, missing, call, service) => {
        for (const passage of await rag.passages({ ids: missing.map(({ id }) => id) }, call))
          this.#keep(service, passage);
        return [];
      },
    );
    return refs.map(({ id }) => this.#read.get(id));
  }

  /** A document's passages by reference, in reading order. It throws `not_found` for what the caller may not read. */
  async outline(collection: string, id: string): Promise<{ id: number; service: string }[]> {
    const { collections, clients, call } = this.options;
    const service = collections.find(({ name }) => name === collection)?.service;
    if (!service)
      throw new ShirabeError(
        'not_found',
        `There is no collection "${collection}" among those that this run may use.`,
      );
    return (await clients(service).outline({ collection, id }, call)).map((passage) => ({
      id: passage,
      service,
    }));
  }

  languages(query: string): ReturnType<RagApi['languages']> {
    const { collections, filter } = this.options;
    return this.#askEach(collections, (rag, rows, call) =>
      rag.languages({ query, filter, collections: rows.map(({ name }) => name) }, call),
    );
  }

  /** How near each text is to the query, by a collection's embedding model. Empty if that can't be had. */
  compare(collection: string, query: string, texts: string[]): Promise<number[]> {
    return this.#askEach(
      this.options.collections.filter(({ name }) => name === collection),
      (rag, _, call) => rag.compare({ collection, query, texts }, call),
    );
  }

  spell(words: string[]): ReturnType<RagApi['spell']> {
    return this.#askEach(this.options.collections, (rag, rows, call) =>
      rag.spell({ words, collections: rows.map(({ name }) => name) }, call),
    );
  }

  #keep(service: string, passage: Passage, isVouched = false): void {
    const { id, title, location, document_key, version } = passage;
    const context = headingTrail(title, location).join(' > ');
    const vouched = isVouched || this.#read.get(id)?.vouched;
    this.#read.set(id, { ...passage, context, vouched, source: { service, document_key, version } });
  }

  async #askEach<Item extends { service: string }, Reply>(
    items: Item[],
    ask: (rag: RagApi, items: Item[], call: Call, service: string) => Promise<Reply[]>,
  ): Promise<Reply[]> {
    const { clients, call, degrade } = this.options;
    const groups = Map.groupBy(
      items.filter(({ service }) => !this.#down.has(service)),
      ({ service }) => service,
    );
    const replies = [...groups].map(([service, group]) =>
      ask(clients(service), group, call, service).catch((error: unknown) => {
        call.signal.throwIfAborted();
        // A collection that was deleted a moment ago has nothing to give, and nothing is wrong.
        if (hasCode(error, 'not_found')) return [];
        this.#down.add(service);
        degrade({ component: service, code: 'unavailable', detail: messageOf(error) });
        return [];
      }),
    );
    return (await Promise.all(replies)).flat();
  }
}
