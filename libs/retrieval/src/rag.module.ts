import {
  Inject,
  Module,
  type DynamicModule,
  type OnApplicationBootstrap,
  type OnApplicationShutdown,
} from '@nestjs/common';
import { ragAddress, ragMessages } from '@shirabe/contracts';
import { Endpoint } from '@shirabe/messaging';
import { Background } from './background.ts';
import { registerService } from './collections/collections.ts';
import { ragHandlers } from './handlers.ts';
import { Parser } from './ingestion/parser.ts';
import type { Rag, RagIdentity, RagOptions } from './rag.ts';
import { Searcher } from './search/searcher.ts';

/** A RAG service: collections, ingestion and search under one name. */
@Module({})
export class RagModule implements OnApplicationBootstrap, OnApplicationShutdown {
  @Inject(Background) private readonly background!: Background;
  @Inject(Parser) private readonly parser!: Parser;
  @Inject(Searcher) private readonly searcher!: Searcher;

  static register(identity: RagIdentity, { db, databasePath, embedder, log }: RagOptions): DynamicModule {
    const { service } = identity;
    const RAG = Symbol('Rag');
    return {
      module: RagModule,
      providers: [
        Parser,
        {
          provide: RAG,
          inject: [Parser],
          async useFactory(parser: Parser): Promise<Rag> {
            await db.transaction().execute((trx) => registerService(trx, identity));
            return { service, db, embedder, parser, log };
          },
        },
        { provide: Searcher, useFactory: () => new Searcher(databasePath, embedder) },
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
