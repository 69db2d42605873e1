import multipart from '@fastify/multipart';
import { StandardSchemaValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { ConfigFile, describeIssues, limits, ShirabeError, type Settings } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import type { RunningService, Transport } from '@shirabe/messaging';
import { nestLog, type Log, type Probes } from '@shirabe/telemetry';
import { controlAccess } from './auth/access.ts';
import { serveConsole } from './console/files.ts';
import { multipartOptions } from './documents/upload.ts';
import { GatewayModule } from './gateway.module.ts';
import { allowLargeBodies, refuseOverload } from './http/admission.ts';
import { draining } from './http/drain.ts';
import { readJsonBodies } from './http/json-body.ts';
import { observeRequests } from './http/observed.ts';
import { serveOpenApi } from './http/openapi.ts';
import { ProblemFilter, refuseConnection, sendProblem } from './http/problems.ts';
import { Services } from './services.ts';

export interface GatewayOptions {
  db: Database;
  transport: Transport;
  log: Log;
  probes: Probes;
  adminKey: string;
  version: string;
  host: string;
  /** 0 takes a free one. */
  port: number;
  overload?: Settings['overload'];
  /** The defaults, if left out. */
  settings?: ConfigFile;
  /** The built console. Without it, only the API is served. */
  consoleFolder?: string;
  /** How long requests in flight get when it stops. */
  drainMs?: number;
}

const RECEIVE_MS = 900_000;

function createAdapter(
  services: Services,
  { adminKey, probes, log, overload, consoleFolder }: GatewayOptions,
): FastifyAdapter {
  const adapter = new FastifyAdapter({
    bodyLimit: limits.requestBytes,
    // Node's limit on the request line is the real one; ids are checked by their schema.
    routerOptions: { maxParamLength: 16_384 },
    frameworkErrors: sendProblem,
    clientErrorHandler: refuseConnection,
    // For receiving a request. An upload that stalls would otherwise hold its share of memory for good.
    requestTimeout: RECEIVE_MS,
    return503OnClosing: false,
  });
  const fastify = adapter.getInstance();
  fastify.addHook('onRequest', (_request, reply, done) => {
    // With the hooks below, a streamed reply has more "close" listeners than Node allows before it warns of a leak.
    reply.raw.setMaxListeners(20);
    done();
  });
  observeRequests(fastify, probes, log);
  controlAccess(fastify, services, { adminKey, log });
  allowLargeBodies(fastify);
  if (overload) refuseOverload(fastify, overload);
  readJsonBodies(fastify);
  for (const [path, probe] of Object.entries(probes)) {
    fastify.get(path, async (_request, reply) => reply.type(probe.contentType).send(await probe.read()));
  }
  if (consoleFolder) serveConsole(fastify, consoleFolder);
  return adapter;
}

export async function startGateway(options: GatewayOptions): Promise<RunningService & { url: string }> {
  const { db, transport, log, probes, version, host, port, settings = ConfigFile.parse({}) } = options;
  const services = new Services(db, transport, settings, version, log);
  const app = await NestFactory.create<NestFastifyApplication>(
    GatewayModule.register(services),
    createAdapter(services, options),
    {
      logger: nestLog(log),
      bodyParser: false,
      abortOnError: false,
    },
  );
  await app.register(multipart, multipartOptions);
  app.useGlobalFilters(new ProblemFilter(log));
  app.useGlobalPipes(
    new StandardSchemaValidationPipe({
      transform: true,
      exceptionFactory: (issues) => new ShirabeError('invalid_request', describeIssues(issues)),
    }),
  );
  serveOpenApi(app, version, probes);
  const close = draining(app.getHttpServer(), () => app.close(), options.drainMs);
  await app.listen(port, host).catch(async (error: unknown) => {
    await app.close();
    throw error;
  });
  return { url: await app.getUrl(), close };
}
