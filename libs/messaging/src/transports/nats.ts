import { ClientNats, ServerNats } from '@nestjs/microservices';
import { messageOf } from '@shirabe/contracts';
import { catchError } from 'rxjs';
import { connectionFailure, natsLogin, type NatsSecurity } from './nats-login.ts';
import { DRAIN_MS, NO_LISTENER, type Transport } from './transport.ts';

export type { NatsSecurity };

const STAY_CONNECTED = {
  maxReconnectAttempts: -1,
  reconnectTimeWait: 500,
  // The client would give up for good after two refusals, which a server with stale accounts can cause.
  ignoreAuthErrorAbort: true,
  // By default, a server that vanishes without closing its sockets goes unnoticed for six minutes.
  pingInterval: 5_000,
};

export async function natsTransport(url: string, security: NatsSecurity = {}): Promise<Transport> {
  const options = { ...natsLogin(url, security), ...STAY_CONNECTED };
  const client = new ClientNats(options);
  let connected = false;
  client.status.subscribe((status: string) => (connected = status === 'connected'));
  await client.connect().catch((cause: unknown) => Promise.reject(connectionFailure(cause)));
  return {
    send: (subject, message) =>
      client.send(subject, message).pipe(
        catchError((error: unknown) => {
          if (!connected) throw new Error('NATS is not connected');
          // Nest doesn't export this error's class.
          throw messageOf(error).includes('no subscribers') ? new Error(NO_LISTENER) : error;
        }),
      ),
    createServer: () =>
      new ServerNats({ ...options, queue: 'shirabe', gracefulShutdown: true, gracePeriod: DRAIN_MS }),
    isConnected: () => connected,
    close: () => client.close(),
  };
}
