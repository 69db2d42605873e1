import type { CustomTransportStrategy, Server } from '@nestjs/microservices';
import type { Observable } from 'rxjs';

export type TransportServer = Pick<Server, 'addHandler'> & CustomTransportStrategy;

/**
 * Carries a message, as a JSON copy, to one of the servers that handle its subject, and its replies back.
 * With no such server, `send` fails at once. A closing server takes nothing new and finishes what it has.
 * SHIRABE_NATS_URL picks NATS; without it, messages stay in the process.
 */
export interface Transport {
  send(subject: string, message: unknown): Observable<unknown>;
  createServer(): TransportServer;
  isConnected(): boolean;
  close(): Promise<void>;
}

export const DRAIN_MS = 10_000;
export const NO_LISTENER = 'no replica is listening';
