import { ShirabeError, type QuotaSettings } from '@shirabe/contracts';
import { quotaOf, secondsUntilReset, Tally, type Database } from '@shirabe/database';
import type { Log } from '@shirabe/telemetry';
import type { FastifyInstance } from 'fastify';

/** Holds each subject to its requests a minute, and says with every 429 when to come back. */
export function limitRates(fastify: FastifyInstance, db: Database, quotas: QuotaSettings, log: Log): void {
  const tally = new Tally(db, 'requests', log);
  fastify.addHook('onClose', () => tally.close());

  fastify.addHook('onRequest', async ({ caller, routeOptions }, reply) => {
    // A cancellation only lightens the load.
    if (!caller || routeOptions.url?.endsWith('/cancel')) return;
    const { subject } = caller;
    const limit = quotaOf(quotas, subject).requests_per_minute;
    if (limit === null) return;
    if (tally.total(subject) < limit && (await tally.add(subject, 1, limit)) <= limit) return;
    const seconds = secondsUntilReset('requests');
    reply.header('retry-after', seconds);
    throw new ShirabeError(
      'rate_limited',
      `You have made your ${limit.toLocaleString('en')} requests for this minute. Try again in ${seconds} s, or ask an admin to raise quotas.requests_per_minute.`,
    );
  });

  fastify.addHook('onSend', (_request, reply, _payload, done) => {
    // Any other 429 is a spent budget, which is found out far from the reply.
    if (reply.statusCode === 429 && !reply.hasHeader('retry-after'))
      reply.header('retry-after', secondsUntilReset('tokens'));
    done();
  });
}
