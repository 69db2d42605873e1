import { ShirabeError } from '@shirabe/contracts';
import type { Embedder, EmbedderOptions } from '../embedder.ts';
import { cacheQueries } from '../query-cache.ts';
import type { Send } from './batches.ts';
import { ServerFailure, silence, type ServerSettings } from './failure.ts';
import { QUERY_WAIT_MS, startMonitor } from './monitor.ts';
import { patiently } from './patience.ts';
import { requestVectors } from './request.ts';
import type { ServedModel } from './served-model.ts';

/** About 16 seconds of waiting, which outlasts a server's restart. */
const PASSAGE_RETRIES = 6;

/** Embeds through an OpenAI-compatible server, and starts to ask it about its model at once. */
export function createServerEmbedder(
  given: Omit<ServerSettings, 'section'>,
  options: EmbedderOptions,
): Embedder {
  const settings = { ...given, section: options.section ?? 'embedding' };
  const monitor = startMonitor(settings, options);
  const { waitMs } = monitor;
  // For each model its own, so that no vector outlives the model that made it.
  const queryCaches = new WeakMap<ServedModel, Embedder['embedQuery']>();

  /** After one question has waited in vain, the next ones don't: the monitor finds out when the server is back. */
  async function briefly<Result>(
    work: (signal: AbortSignal, onWait: (reason: string) => void) => Promise<Result>,
  ): Promise<Result> {
    const doubt = monitor.doubt();
    if (doubt) throw doubt;
    const deadline = AbortSignal.timeout(QUERY_WAIT_MS);
    let late: ShirabeError = silence(settings, QUERY_WAIT_MS, 'Check the server and its load');
    try {
      return await work(AbortSignal.any([deadline, monitor.signal]), (reason) => {
        late = new ShirabeError('unavailable', reason);
      });
    } catch (error) {
      if (error instanceof ServerFailure) {
        if (error.kind === 'lasting') monitor.fail(error);
        else monitor.suspect(error);
      } else if (deadline.aborted) {
        monitor.suspect(late);
        throw late;
      }
      throw error;
    }
  }

  function embedQuery({ batcher, guarded }: ServedModel, text: string): Promise<Float32Array> {
    return briefly(async (signal, onWait) => {
      const send: Send = (texts) =>
        patiently(() => requestVectors(settings, texts, signal), { signal, waitMs, retries: 1, onWait });
      const [vector = new Float32Array()] = await batcher.embed([text], 'query', guarded(send));
      return vector;
    });
  }

  return {
    state: () => monitor.state(),
    settled: () => monitor.firstAttempt.then(() => monitor.state()),

    async embedQuery(text) {
      const served = monitor.current() ?? (await briefly(monitor.served));
      const cached = queryCaches.get(served) ?? cacheQueries((fresh) => embedQuery(served, fresh));
      queryCaches.set(served, cached);
      return cached(text);
    },

    async embedPassages(texts, caller, onWait) {
      const signal = AbortSignal.any([monitor.signal, ...(caller ? [caller] : [])]);
      let told: string | null = null;
      const tell = (reason: string | null): void => {
        if (reason !== told) onWait?.((told = reason));
      };
      try {
        const { batcher, guarded } = await monitor.served(signal, tell);
        tell(null);
        const request = batcher.paced((batch) => requestVectors(settings, batch, signal));
        const send: Send = async (batch) => {
          const vectors = await patiently(() => request(batch), {
            signal,
            waitMs,
            retries: PASSAGE_RETRIES,
            onWait: tell,
          });
          tell(null);
          return vectors;
        };
        return await batcher.embed(texts, 'passage', guarded(send));
      } catch (error) {
        if (error instanceof ServerFailure) monitor.fail(error);
        throw error;
      } finally {
        tell(null);
      }
    },

    close: () => monitor.close(),
  };
}
