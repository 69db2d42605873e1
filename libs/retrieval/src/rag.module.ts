import {
  Inject,
  Module,
  type DynamicModule,
  type OnApplicationBootstrap,
  type OnApplicationShutdown,
} from '@nestjs/common';
import { DEFAULT_EMBEDDING, ragAddress, ragMessages } from '@shirabe/contracts';
import { inTurn } from '@shirabe/database';
import { Endpoint } from '@shirabe/messaging';
import { Background } from './background.ts';
import { registerService } from './collections/collections.ts';
import { ragHandlers } from './handlers.ts';
import { openVectorStores } from './indexes/stores.ts';
import { Parser } from './ingestion/parser.ts';
import type { Rag, RagIdentity, RagOptions } from './rag.ts';
import { Searcher } from './search/searcher.ts';

/** A RAG service: collections, ingestion and search under one name. */
@Module({})
export class RagModule implements OnApplicationBootstrap, OnApplicationShutdown {
  @Inject(Background) private readonly background!: Background;
  @Inject(Parser) private readonly parser!: Parser;
  @Inject(Searcher) private readonly searcher!: Searcher;

  static register(identity: RagIdentity, options: RagOptions): DynamicModule {
    const { service } = identity;
    const { db, databasePath, databaseUrl, reranker, vectors, log } = options;
    const embedders: Rag['embedders'] = {
      names: [DEFAULT_EMBEDDING, ...(options.embedders?.names ?? [])],
      get: (name) => (name === DEFAULT_EMBEDDING ? options.embedder : options.embedders?.get(name)),
    };
    const RAG = Symbol('Rag');
    return {
      module: RagModule,
      providers: [
        Parser,
        {
          provide: RAG,
          inject: [Parser],
          async useFactory(parser: Parser): Promise<Rag> {
            await inTurn(db, ragAddress(service), (trx) => registerService(trx, identity));
            return {
              service,
              db,
              embedders,
              reranker,
              vectors: await openVectorStores(vectors),
              parser,
              log,
            };
          },
        },
        {
          provide: Searcher,
          inject: [RAG],
          useFactory: (rag: Rag) => new Searcher(rag, { databasePath, databaseUrl, vectors }),
        },
        { provide: Background, inject: [RAG], useFactory: (rag: Rag) => new Background(rag) },
        {
          provide: Endpoint,
          inject: [RAG, Searcher, Background],
          useFactory: (rag: Rag, searcher: Searcher, background: Background) =>
            new Endpoint(
              ragAddress(service),
              ragMessages,
              ragHandlers(rag, searcher, () => {
                background.wake();
              }),
            ),
        },
      ],
    };
  }

  onApplicationBootstrap(): void {
    this.background.start();
  }

  async onApplicationShutdown(): Promise<void> {
    // Ending the parser ends the wait of a job that is reading a long document.
    await Promise.all([this.background.stop(), this.parser.close(), this.searcher.close()]);
  }
}
