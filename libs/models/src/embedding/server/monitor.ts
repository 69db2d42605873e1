import { EventEmitter, once } from 'node:events';
import { messageOf, ShirabeError } from '@shirabe/contracts';
import { SHUT_DOWN } from '../../local/state.ts';
import type { EmbedderOptions, EmbedderState } from '../embedder.ts';
import { isSameModel, PROBE } from '../fingerprint.ts';
import type { ServerFailure, ServerSettings } from './failure.ts';
import { patiently } from './patience.ts';
import { requestVectors, timeoutMsOf } from './request.ts';
import { learnModel, type ServedModel } from './served-model.ts';

export const QUERY_WAIT_MS = 4000;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 60_000;
/** Five minutes, in first retries. */
const RETRIES_PER_REFRESH = 150;
/** Start-up waits for the first call. Later ones have the whole timeout, for a server that loads its model slowly. */
const FIRST_CALL_MS = 10_000;

/** Keeps track of whether a server answers, and with which model. */
export interface Monitor {
  state(): EmbedderState;
  firstAttempt: Promise<void>;
  /** Aborts on closing. */
  signal: AbortSignal;
  /** The first wait before a request is tried again. */
  waitMs: number;
  /** The model, while the state is `ready`. */
  current(): ServedModel | undefined;
  /** Waits while the model is loading, and throws if it is unavailable. */
  served: (signal: AbortSignal, onWait: (reason: string) => void) => Promise<ServedModel>;
  /** Makes the model unavailable, and asks the server again after a wait. */
  fail(error: unknown): void;
  /** Keeps a failure in `doubt` until the server has answered promptly again. */
  suspect(failure: ShirabeError): void;
  doubt(): ShirabeError | undefined;
  close(): Promise<void>;
}

export function startMonitor(settings: ServerSettings, options: EmbedderOptions): Monitor {
  const { retryMs = FIRST_RETRY_MS } = options;
  const waitMs = retryMs / 8;
  const closing = new AbortController();
  const { signal } = closing;
  const changes = new EventEmitter().setMaxListeners(0);
  let state: EmbedderState = { status: 'loading' };
  let known: ServedModel | undefined;
  let doubt: ShirabeError | undefined;
  let checking: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let failures = 0;

  function change(next: EmbedderState): void {
    if (signal.aborted || JSON.stringify(next) === JSON.stringify(state)) return;
    state = next;
    changes.emit('change');
    options.onChange?.(state);
  }

  function checkIn(milliseconds: number): void {
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(check, milliseconds).unref();
  }

  function fail(error: unknown): void {
    doubt = undefined;
    checkIn(Math.min(retryMs * 2 ** failures++, LONGEST_RETRY_MS));
    change({ status: 'unavailable', reason: messageOf(error) });
  }

  function onWait(reason: string, { kind }: ServerFailure): void {
    if (kind === 'limited' && state.status !== 'ready') change({ status: 'loading', reason });
  }

  async function identify(probeTimeoutMs?: number): Promise<void> {
    let took = 0;
    const send = (texts: string[], timeoutMs?: number): Promise<Float32Array[]> =>
      patiently(
        async () => {
          const start = performance.now();
          const vectors = await requestVectors(settings, texts, signal, timeoutMs);
          took = performance.now() - start;
          return vectors;
        },
        { signal, waitMs, retries: 2, onWait },
      );
    const [fingerprint = new Float32Array()] = await send([PROBE], probeTimeoutMs);
    if (took < QUERY_WAIT_MS) doubt = undefined;
    if (!known || !isSameModel(fingerprint, known.model.fingerprint)) {
      if (state.status === 'ready') change({ status: 'loading' });
      known = await learnModel(settings, fingerprint, send);
    }
    failures = 0;
    checkIn(doubt ? retryMs : retryMs * RETRIES_PER_REFRESH);
    change({ status: 'ready', model: known.model });
  }

  function check(probeTimeoutMs?: number): void {
    checking ??= identify(probeTimeoutMs)
      .catch(fail)
      .finally(() => (checking = undefined));
  }

  const firstAttempt = once(changes, 'change').then(() => undefined);
  check(Math.min(FIRST_CALL_MS, timeoutMsOf(settings)));

  return {
    state: () => state,
    firstAttempt,
    signal,
    waitMs,
    current: () => (state.status === 'ready' ? known : undefined),
    async served(caller, onLoading) {
      while (state.status === 'loading') {
        if (state.reason) onLoading(state.reason);
        await once(changes, 'change', { signal: caller }).catch(() => undefined);
        caller.throwIfAborted();
      }
      if (state.status === 'ready' && known) return known;
      throw new ShirabeError('unavailable', (state.status === 'unavailable' ? state : SHUT_DOWN).reason);
    },
    fail,
    suspect(failure) {
      doubt = failure;
      check();
    },
    doubt: () => doubt,
    async close() {
      state = SHUT_DOWN;
      closing.abort(new ShirabeError('unavailable', SHUT_DOWN.reason));
      clearTimeout(timer);
      changes.emit('change');
      await checking;
    },
  };
}
