import type { ConfigFile } from '@shirabe/contracts';
import { Repeater, type Database } from '@shirabe/database';
import type { Log } from '@shirabe/telemetry';
import type { FastifyInstance } from 'fastify';
import { recordRequests } from '../audit/record.ts';
import { pruneAudit } from '../audit/retention.ts';
import { pruneLinks } from '../console/links.ts';
import { limitRates } from '../limits/rates.ts';
import type { Services } from '../services.ts';
import { requireCallers } from './authenticate.ts';
import { guardBrowsers } from './browsers.ts';
import { identifier } from './identify.ts';
import { startOidc } from './oidc.ts';

const PRUNE_MS = 3_600_000;

async function prune(db: Database, { audit }: ConfigFile): Promise<void> {
  await pruneAudit(db, audit.retention_days);
  await pruneLinks(db);
  await db.deleteFrom('tallies').where('ends_at', '<', Date.now()).execute();
}

/** The hooks that every request passes before its route, in order. */
export function controlAccess(
  fastify: FastifyInstance,
  { db, settings, audit }: Services,
  { adminKey, log }: { adminKey: string; log: Log },
): void {
  const oidc = settings.oidc && startOidc(settings.oidc, log);
  guardBrowsers(fastify, settings.cors);
  requireCallers(fastify, identifier(db, adminKey, oidc));
  limitRates(fastify, db, settings.quotas, log);
  recordRequests(fastify, audit);

  const pruner = new Repeater(() => prune(db, settings), PRUNE_MS, log);
  pruner.start();
  fastify.addHook('onClose', async () => {
    await Promise.all([oidc?.close(), pruner.stop(), audit.close()]);
  });
}
