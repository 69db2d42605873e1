import { ClientNats, ServerNats } from '@nestjs/microservices';
import { messageOf, ShirabeError } from '@shirabe/contracts';
import { catchError } from 'rxjs';
import { DRAIN_MS, NO_LISTENER, type Transport } from './transport.ts';

export async function natsTransport(url: string): Promise<Transport> {
  const options = { servers: url.split(','), maxReconnectAttempts: -1, reconnectTimeWait: 500 };
  const client = new ClientNats(options);
  let connected = false;
  client.status.subscribe((status: string) => (connected = status === 'connected'));
  try {
    await client.connect();
  } catch (cause) {
    const detail = `NATS can't be reached (${messageOf(cause)}). Start it, or correct SHIRABE_NATS_URL.`;
    throw new ShirabeError('unavailable', detail, { cause });
  }
  return {
    send: (subject, message) =>
      client.send(subject, message).pipe(
        catchError((error: unknown) => {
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
