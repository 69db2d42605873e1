import { EventEmitter } from 'node:events';
import {
  Inject,
  Module,
  type DynamicModule,
  type OnApplicationBootstrap,
  type OnApplicationShutdown,
} from '@nestjs/common';
import {
  ConfigFile,
  EVALUATOR_ADDRESS,
  evaluatorMessages,
  ragAddress,
  ragMessages,
  ROUTER_ADDRESS,
  routerMessages,
} from '@shirabe/contracts';
import { Repeater } from '@shirabe/database';
import { connect, Endpoint, type Transport } from '@shirabe/messaging';
import { agentGraphs } from './graphs/catalogue.ts';
import { routerHandlers } from './handlers.ts';
import type { Router } from './router.ts';
import { Runner } from './runs/runner.ts';
import { purgeDeleted } from './runs/erasure.ts';
import { openToolbox, type Toolbox } from './services/tools/toolbox.ts';
import { applyRetention } from './threads/retention.ts';

export interface RouterAgentOptions extends Pick<Router, 'db' | 'log' | 'chat'> {
  /** What is left out takes its default. */
  settings: Partial<ConfigFile>;
  transport: Transport;
}

const PURGE_EVERY_MS = 2000;
const TOOLS = Symbol('Tools');

@Module({})
export class RouterAgentModule implements OnApplicationBootstrap, OnApplicationShutdown {
  @Inject(Runner) private readonly runner!: Runner;
  @Inject(Repeater) private readonly purger!: Repeater;
  @Inject(TOOLS) private readonly tools!: Toolbox;

  static register({ transport, db, log, chat, ...options }: RouterAgentOptions): DynamicModule {
    const settings = { ...ConfigFile.parse({}), ...options.settings };
    const router: Router = {
      db,
      log,
      settings,
      chat,
      graphs: new Map(agentGraphs(settings).map((graph) => [graph.name, graph])),
      tools: openToolbox(settings),
      clients: (service) => connect(transport, ragAddress(service), ragMessages),
      evaluator: connect(transport, EVALUATOR_ADDRESS, evaluatorMessages),
      changes: new EventEmitter().setMaxListeners(0),
      carried: new Set(),
    };
    return {
      module: RouterAgentModule,
      providers: [
        { provide: TOOLS, useValue: router.tools },
        { provide: Runner, useFactory: () => new Runner(router) },
        {
          provide: Repeater,
          useFactory: () =>
            new Repeater(
              async (signal) => {
                await purgeDeleted(db, router.clients, signal);
                await applyRetention(db, settings.retention, signal);
              },
              PURGE_EVERY_MS,
              log,
            ),
        },
        {
          provide: Endpoint,
          inject: [Runner],
          useFactory: (runner: Runner) =>
            new Endpoint(ROUTER_ADDRESS, routerMessages, routerHandlers(router, runner)),
        },
      ],
    };
  }

  onApplicationBootstrap(): void {
    this.runner.start();
    this.purger.start();
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.runner.stop(), this.purger.stop()]);
    await this.tools.close();
  }
}
