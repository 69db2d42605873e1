import type { TextKind } from '../embedder.ts';
import { meanOf, type Part } from '../vectors.ts';
import { ServerFailure, type ServerSettings } from './failure.ts';
import { halve, roomAfter, windowsOf } from './windows.ts';

const MOST_TEXTS = 64;
const FIRST_CHARACTERS = 8000;
/** A server that works through one request at a time keeps a question waiting for about this long. */
const BATCH_MS = 1500;
/** A text this short is not refused for its length. */
const SHORTEST_CUT = 32;

export type Send = (texts: string[]) => Promise<Float32Array[]>;

/** Embeds any number of texts of any length, in requests of a size that it learns from the server. */
export interface Batcher {
  embed(texts: string[], kind: TextKind, send: Send): Promise<Float32Array[]>;
  /** Sizes later batches by how long this request takes. */
  paced: (send: Send) => Send;
}

export function createBatcher(settings: ServerSettings): Batcher {
  let mostTexts = MOST_TEXTS;
  let mostCharacters = FIRST_CHARACTERS;

  function batchAt(texts: string[], start: number): string[] {
    let characters = 0;
    return texts
      .slice(start, start + mostTexts)
      .filter((text, at) => (characters += text.length) <= mostCharacters || at === 0);
  }

  /** Servers word their limits in many ways, so whatever is refused is tried in halves. */
  async function embedBatch(
    texts: string[],
    prefix: string,
    send: Send,
  ): Promise<{ parts: Part[]; cut: boolean }> {
    try {
      // OpenAI refuses an empty text, and half a surrogate pair is not valid JSON to some servers.
      const vectors = await send(texts.map((text) => (prefix + (text.trim() ? text : '.')).toWellFormed()));
      return { parts: vectors.map((vector, at) => ({ vector, weight: texts[at]?.length ?? 0 })), cut: false };
    } catch (error) {
      const [first = ''] = texts;
      if (!(error instanceof ServerFailure) || error.kind !== 'refused') throw error;
      if (texts.length === 1) {
        if (first.length < SHORTEST_CUT) throw error;
        const { parts } = await embedBatch(halve(first), prefix, send);
        return { parts: [{ vector: meanOf(parts), weight: first.length }], cut: true };
      }
      const half = Math.ceil(texts.length / 2);
      const left = await embedBatch(texts.slice(0, half), prefix, send);
      const right = await embedBatch(texts.slice(half), prefix, send);
      const cut = left.cut || right.cut;
      // No one text was to blame, so it was their number.
      if (!cut) mostTexts = Math.min(mostTexts, half);
      return { parts: [...left.parts, ...right.parts], cut };
    }
  }

  return {
    async embed(texts, kind, send) {
      const prefix = settings[`${kind}_prefix`];
      const windows = texts.map((text) => windowsOf(text, roomAfter(prefix, settings.window)));
      const all = windows.flat();
      const parts: Part[] = [];
      while (parts.length < all.length)
        parts.push(...(await embedBatch(batchAt(all, parts.length), prefix, send)).parts);
      let end = 0;
      return windows.map(({ length }) => meanOf(parts.slice(end, (end += length))));
    },

    paced: (send) => async (texts) => {
      const characters = texts.reduce((sum, { length }) => sum + length, 0);
      const start = performance.now();
      try {
        const vectors = await send(texts);
        mostCharacters = Math.max(mostCharacters, (characters * BATCH_MS) / (performance.now() - start));
        return vectors;
      } finally {
        const took = performance.now() - start;
        if (took > BATCH_MS) mostCharacters = (characters * BATCH_MS) / took;
      }
    },
  };
}
