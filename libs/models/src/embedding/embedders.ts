import type { EmbeddingSettings } from '@shirabe/contracts';
import type { Embedder, EmbedderOptions } from './embedder.ts';
import { createLocalEmbedder } from './local.ts';
import { createServerEmbedder } from './server/server.ts';

/** The models that collections may name. */
export interface Embedders {
  names: string[];
  /** Starts the model on first use, so one that no collection names costs nothing. */
  get(name: string): Embedder | undefined;
  close(): Promise<void>;
}

/** Starts to load the model at once. */
export function createEmbedder(settings: EmbeddingSettings, options: EmbedderOptions): Embedder {
  const { base_url, model } = settings;
  return base_url && model !== 'none'
    ? createServerEmbedder({ ...settings, base_url }, options)
    : createLocalEmbedder(settings, options);
}

export function createEmbedders(
  settingsByName: Record<string, EmbeddingSettings>,
  optionsFor: (name: string) => EmbedderOptions,
): Embedders {
  const known = new Map(Object.entries(settingsByName));
  const started = new Map<string, Embedder>();
  let closed = false;

  return {
    names: [...known.keys()],
    get(name) {
      const settings = known.get(name);
      if (settings && !started.has(name)) {
        const embedder = createEmbedder(settings, optionsFor(name));
        started.set(name, embedder);
        // A late caller is told of the shutdown, and leaves nothing running.
        if (closed) void embedder.close();
      }
      return started.get(name);
    },
    async close() {
      closed = true;
      await Promise.all([...started.values()].map((embedder) => embedder.close()));
    },
  };
}
