import { randomUUID } from 'node:crypto';
import {
  Envelope,
  MESSAGE_VERSION,
  parseOrRefuse,
  ShirabeError,
  toProblem,
  type Message,
  type Messages,
} from '@shirabe/contracts';
import { inTrace, observe, type Log } from '@shirabe/telemetry';
import { Observable } from 'rxjs';
import type { Api, Call } from './call.ts';
import { BEAT_MS, cancelSubject, subjectOf, toParts, type Frame } from './frames.ts';
import { messageOperation } from './operation.ts';
import type { TransportServer } from './transports/transport.ts';

type Handler = (input: unknown, call: Call) => Promise<unknown>;

/** One replica's side of a set of messages. A service's module provides one, and `startService` puts it on the air. */
export class Endpoint<M extends Messages = Messages> {
  readonly #replica = randomUUID();
  readonly #inFlight = new Map<string, AbortController>();
  readonly #address: string;
  readonly #messages: M;
  readonly #handlers: Api<M>;

  constructor(address: string, messages: M, handlers: Api<M>) {
    this.#address = address;
    this.#messages = messages;
    this.#handlers = handlers;
  }

  bind(server: TransportServer, log: Log): void {
    for (const [name, message] of Object.entries(this.#messages)) {
      const handle = this.#handlers[name] as Handler;
      const messageLog = log.child({ message: name });
      const operation = messageOperation('server', this.#address, name);
      // The call keeps the sender's place in the trace. A run hangs there, and so outlives this replica's spans.
      const handler: Handler = (input, call) =>
        inTrace(call.trace, () => observe(operation, () => handle(input, call)));
      server.addHandler(subjectOf(this.#address, name), (data: unknown) =>
        Promise.resolve(this.#frames(() => this.#handle(message, handler, data, messageLog))),
      );
    }
    server.addHandler(cancelSubject(this.#replica), (id: unknown) => {
      this.#inFlight
        .get(String(id))
        ?.abort(new ShirabeError('cancelled', 'The caller cancelled the request.'));
      return Promise.resolve(true);
    });
  }

  #frames(handle: () => Promise<unknown>): Observable<Frame> {
    return new Observable((frames) => {
      const beat = (): void => {
        frames.next({ kind: 'alive', replica: this.#replica });
      };
      const beating = setInterval(beat, BEAT_MS);
      beat();
      void handle()
        .then(toParts)
        .catch((error: unknown): Frame[] => [{ kind: 'problem', problem: toProblem(error) }])
        .then((reply) => {
          clearInterval(beating);
          for (const frame of reply) frames.next(frame);
          frames.complete();
        });
    });
  }

  async #handle(message: Message, handler: Handler, data: unknown, log: Log): Promise<unknown> {
    const { version, id, input, ...call } = parseOrRefuse(Envelope, data, 'The message');
    if (version > MESSAGE_VERSION) {
      throw new ShirabeError(
        'unavailable',
        `${this.#address} is too old for message version ${version}. Upgrade it.`,
      );
    }
    const late = () =>
      new ShirabeError('deadline_exceeded', `${this.#address} did not reply in time. Try again.`);
    if (call.deadline <= Date.now()) throw late();

    const controller = new AbortController();
    const stopped = Promise.withResolvers<never>();
    controller.signal.addEventListener('abort', () => {
      stopped.reject(controller.signal.reason);
    });
    const timer = setTimeout(() => {
      controller.abort(late());
    }, call.deadline - Date.now());
    this.#inFlight.set(id, controller);
    try {
      const request = parseOrRefuse(message.input, input, 'The request');
      return await Promise.race([handler(request, { ...call, signal: controller.signal }), stopped.promise]);
    } catch (error) {
      if (!(error instanceof ShirabeError))
        inTrace(call.trace, () => log.error({ err: error }, 'A handler failed'));
      throw error;
    } finally {
      clearTimeout(timer);
      this.#inFlight.delete(id);
    }
  }
}
