import {
  EVALUATOR_ADDRESS,
  evaluatorMessages,
  ragAddress,
  ragMessages,
  ROUTER_ADDRESS,
  routerMessages,
  type ConfigFile,
} from '@shirabe/contracts';
import { findCollection, type Database } from '@shirabe/database';
import { connect, type Api, type Call, type Transport } from '@shirabe/messaging';
import type { Log } from '@shirabe/telemetry';
import { AuditLog } from './audit/audit-log.ts';
import { withinBudget } from './limits/budgets.ts';

type RagApi = Api<typeof ragMessages>;

/** The services behind the gateway, and the shared tables that it reads. */
export class Services {
  readonly router: Api<typeof routerMessages>;
  readonly evaluator: Api<typeof evaluatorMessages>;
  readonly audit: AuditLog;

  constructor(
    readonly db: Database,
    private readonly transport: Transport,
    readonly settings: ConfigFile,
    readonly version: string,
    log: Log,
  ) {
    const router = connect(transport, ROUTER_ADDRESS, routerMessages);
    const evaluator = connect(transport, EVALUATOR_ADDRESS, evaluatorMessages);
    this.router = withinBudget(db, settings.quotas, router, [
      'startRun',
      'startAgentRun',
      'resumeRun',
      'forkThread',
      'explain',
    ]);
    this.evaluator = withinBudget(db, settings.quotas, evaluator, ['grade']);
    this.audit = new AuditLog(db, log);
  }

  rag(service: string): RagApi {
    return connect(this.transport, ragAddress(service), ragMessages);
  }

  /** Sends a message to the RAG service that holds the collection which it names. */
  async inCollection<Name extends keyof RagApi>(
    name: Name,
    input: Parameters<RagApi[Name]>[0] & { collection: string },
    call: Call,
  ): Promise<Awaited<ReturnType<RagApi[Name]>>> {
    const { service } = await findCollection(this.db, call.caller, input.collection);
    const send = this.rag(service)[name] as (
      input: unknown,
      call: Call,
    ) => Promise<Awaited<ReturnType<RagApi[Name]>>>;
    return send(input, call);
  }
}
