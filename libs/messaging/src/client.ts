import { randomUUID } from 'node:crypto';
import {
  formatBytes,
  LONG_POLLS,
  MESSAGE_VERSION,
  messageOf,
  ShirabeError,
  type Envelope,
  type Message,
  type Messages,
} from '@shirabe/contracts';
import { currentTrace, inTrace, observe, traceIdOf } from '@shirabe/telemetry';
import { timeout, TimeoutError } from 'rxjs';
import type { Api, Call } from './call.ts';
import { cancelSubject, Frame, MESSAGE_BYTES, SILENCE_MS, subjectOf } from './frames.ts';
import { messageOperation } from './operation.ts';
import type { Transport } from './transports/transport.ts';

/** The messages that `address` answers, as typed functions. */
export function connect<M extends Messages>(transport: Transport, address: string, messages: M): Api<M> {
  const entries = Object.entries(messages).map(([name, message]) => [
    name,
    (input: unknown, call: Call) => traced({ transport, address, name, message }, input, call),
  ]);
  return Object.fromEntries(entries) as Api<M>;
}

interface Target {
  transport: Transport;
  address: string;
  name: string;
  message: Message;
}

function traced(target: Target, input: unknown, call: Call): Promise<unknown> {
  const { address, name } = target;
  // A call is handed down as it came, so the operation that sends it may lie deeper in its trace.
  const here = currentTrace();
  const parent = here && traceIdOf(here) === traceIdOf(call.trace) ? here : call.trace;
  return inTrace(LONG_POLLS.includes(name) ? { ...parent, quiet: true } : parent, () =>
    observe(messageOperation('client', address, name), (trace) => request(target, input, { ...call, trace })),
  );
}

async function request(target: Target, whole: unknown, call: Call): Promise<unknown> {
  const { caller, deadline, trace } = call;
  const input = target.message.abridge?.(whole) ?? whole;
  const envelope: Envelope = { version: MESSAGE_VERSION, id: randomUUID(), caller, deadline, trace, input };
  // Checked on every transport, so that what works in one process works over NATS.
  if (Buffer.byteLength(JSON.stringify(envelope)) > MESSAGE_BYTES) {
    throw new ShirabeError(
      'too_large',
      `The request is over ${formatBytes(MESSAGE_BYTES)}. Send less at once.`,
    );
  }
  const json = await exchange(target, envelope, call.signal).catch((error: unknown) => {
    const wentSilent = error instanceof ShirabeError && error.cause instanceof TimeoutError;
    if (wentSilent && target.message.repeatable) return exchange(target, envelope, call.signal);
    throw error;
  });
  return target.message.reply.parse(JSON.parse(json));
}

function unreachable(address: string, cause: unknown): ShirabeError {
  const why = cause instanceof TimeoutError ? 'it stopped replying' : messageOf(cause);
  const detail = `The service ${address} can't be reached (${why}). Check that it is running, then try again.`;
  return new ShirabeError('unavailable', detail, { cause });
}

async function exchange(
  { transport, address, name }: Target,
  envelope: Envelope,
  signal: AbortSignal,
): Promise<string> {
  signal.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  let json = '';
  let isWhole = false;
  let replica: string | undefined;

  // A call that is cancelled before any replica has spoken up keeps listening, to learn which one to tell.
  const cancel = (): void => {
    reject(signal.reason);
    if (!replica) return;
    subscription.unsubscribe();
    // If this is lost, the handler still stops at the deadline.
    transport.send(cancelSubject(replica), envelope.id).subscribe({ error: () => undefined });
  };
  const subscription = transport
    .send(subjectOf(address, name), envelope)
    .pipe(timeout({ each: SILENCE_MS }))
    .subscribe({
      next(value) {
        const { data: frame, error } = Frame.safeParse(value);
        if (!frame) reject(unreachable(address, error));
        else if (frame.kind === 'alive') replica = frame.replica;
        else if (frame.kind === 'problem') reject(new ShirabeError(frame.problem));
        else if (frame.last) resolve(json + frame.json);
        else json += frame.json;
        isWhole = frame?.kind === 'part' && frame.last;
        if (signal.aborted) cancel();
      },
      error: (cause: unknown) => reject(unreachable(address, cause)),
      complete() {
        // Making an error costs more than the rest of a small exchange.
        if (!isWhole) reject(unreachable(address, 'its reply was cut short'));
      },
    });
  signal.addEventListener('abort', cancel);
  return promise.finally(() => signal.removeEventListener('abort', cancel));
}
