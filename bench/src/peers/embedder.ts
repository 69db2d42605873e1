import { join } from 'node:path';
import { EmbeddingSettings } from '@shirabe/contracts';
import { createEmbedder, type Embedder } from '@shirabe/models';
import envPaths from 'env-paths';

const settings = EmbeddingSettings.parse({});
const cache = join(process.env.SHIRABE_CACHE ?? envPaths('shirabe', { suffix: '' }).cache, 'models');

/** Where Shirabe keeps the files of its default model. */
export const MODEL_FOLDER = join(cache, settings.model);

export function defaultEmbedder(): Embedder {
  return createEmbedder(settings, { cache });
}
