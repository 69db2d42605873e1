import { createHash } from 'node:crypto';
import type { EmbeddingModel } from '../embedder.ts';
import { isSameModel, PROBE } from '../fingerprint.ts';
import { measureSimilarity } from '../similarity.ts';
import { createBatcher, type Batcher, type Send } from './batches.ts';
import { ServerFailure, type ServerSettings } from './failure.ts';
import { roomAfter } from './windows.ts';

/** The model that a server was found to run. */
export interface ServedModel {
  model: EmbeddingModel;
  batcher: Batcher;
  /** Fails rather than give a vector of any other model. */
  guarded: (send: Send) => Send;
}

async function takesSeveralTexts(send: Send): Promise<boolean> {
  try {
    await send([PROBE, PROBE]);
    return true;
  } catch (error) {
    if (error instanceof ServerFailure && error.kind === 'refused') return false;
    throw error;
  }
}

export async function learnModel(
  settings: ServerSettings,
  fingerprint: Float32Array,
  send: Send,
): Promise<ServedModel> {
  const { model: name, window, query_prefix, passage_prefix, languages = ['en'] } = settings;
  const dimensions = fingerprint.length;
  const together = await takesSeveralTexts(send);

  // The probe goes with every request: between two checks on a timer, another model's vectors would be stored.
  const guarded: ServedModel['guarded'] = (unguarded) => async (texts) => {
    const vectors = together
      ? await unguarded([...texts, PROBE])
      : [...(await unguarded(texts)), ...(await unguarded([PROBE]))];
    const probe = vectors.pop();
    const odd = vectors.find(({ length }) => length !== dimensions);
    if (!odd && isSameModel(probe, fingerprint)) return vectors;
    const cause = odd
      ? `sent vectors of ${odd.length} dimensions instead of ${dimensions}`
      : 'is no longer the model that it was';
    const remedy = 'Its indexes will be built again; if that was not meant, put the earlier model back';
    throw new ServerFailure(settings, 'lasting', cause, remedy);
  };

  const batcher = createBatcher(settings);
  const similarity = await measureSimilarity((texts, kind) => batcher.embed(texts, kind, guarded(send)));
  const rest = createHash('sha256').update(JSON.stringify([window, query_prefix, passage_prefix]));
  const id = `${name}:server:${dimensions}:${rest.digest('hex').slice(0, 16)}`;
  const maxTokens = roomAfter(passage_prefix, window);
  return { model: { id, name, dimensions, languages, maxTokens, similarity, fingerprint }, batcher, guarded };
}
