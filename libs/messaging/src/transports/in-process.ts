import { Server } from '@nestjs/microservices';
import { Observable } from 'rxjs';
import { DRAIN_MS, NO_LISTENER, type Transport } from './transport.ts';

function copy(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

class InProcessServer extends Server {
  readonly #listening: Set<InProcessServer>;

  constructor(listening: Set<InProcessServer>) {
    super();
    this.#listening = listening;
  }

  listen(ready: () => void): void {
    this.#listening.add(this);
    ready();
  }

  async close(): Promise<void> {
    this.#listening.delete(this);
    await this.waitForHandlersInFlight(DRAIN_MS);
  }

  on(): void {
    // There is no connection, so there are no events to report.
  }

  unwrap(): never {
    throw new Error('The in-process transport has no client underneath.');
  }
}

export function inProcessTransport(): Transport {
  const listening = new Set<InProcessServer>();
  return {
    createServer: () => new InProcessServer(listening),
    isConnected: () => true,
    close: () => Promise.resolve(),
    send: (subject, message) =>
      new Observable((replies) => {
        const server = [...listening].find((one) => one.getHandlers().has(subject));
        const handler = server?.getHandlers().get(subject);
        if (!server || !handler) throw new Error(NO_LISTENER);
        server.send(server.transformToObservable(handler(copy(message))), ({ err, response, isDisposed }) => {
          if (err) replies.error(err);
          if (response !== undefined) replies.next(copy(response));
          if (isDisposed) replies.complete();
        });
      }),
  };
}
