import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { MicroserviceOptions } from '@nestjs/microservices';
import { nestLog, type Log } from '@shirabe/telemetry';
import { Endpoint } from './endpoint.ts';
import type { Transport } from './transports/transport.ts';

export interface RunningService {
  /** Takes no new work, finishes or hands back what it has, and stops. */
  close(): Promise<void>;
}

/** Runs a Nest module that provides an `Endpoint` as a microservice on the transport. */
export async function startService(
  module: DynamicModule,
  transport: Transport,
  log: Log,
): Promise<RunningService> {
  const strategy = transport.createServer();
  const app = await NestFactory.createMicroservice<MicroserviceOptions>(module, {
    strategy,
    logger: nestLog(log),
    abortOnError: false,
  });
  app.get<Endpoint>(Endpoint).bind(strategy, log);
  await app.listen();
  return app;
}
