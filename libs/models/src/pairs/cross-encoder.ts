import { extname } from 'node:path';
import type { CrossEncoderSettings } from '@shirabe/contracts';
import type { Language } from '@shirabe/language';
import PQueue from 'p-queue';
import { startLoader } from '../local/loader.ts';
import type { Loadable, LoadOptions } from '../local/state.ts';
import type { Pair } from './pairs.worker.ts';

export interface CrossEncoderModel {
  name: string;
  languages: Language[];
  /** The names of its outputs. */
  labels: string[];
}

export type CrossEncoderOptions = LoadOptions<CrossEncoderModel>;

/** Reads a question with each passage; the `reranking` settings pick the model. */
export interface Reranker extends Loadable<CrossEncoderModel> {
  /** A logit for each passage. It waits for the first load, and throws `unavailable` when there is no model. */
  score(query: string, passages: readonly string[], signal?: AbortSignal): Promise<number[]>;
}

/** Probabilities. What is left of 1 is "the premise doesn't tell", if the model has an output for that. */
export interface Inference {
  entailed: number;
  contradicted: number;
}

/** Tells whether one text follows from another; the `entailment` settings pick the model. */
export interface Entailer extends Loadable<CrossEncoderModel> {
  /** Waits for the first load, and throws `unavailable` when there is no model. */
  infer(
    pairs: readonly (readonly [premise: string, claim: string])[],
    signal?: AbortSignal,
  ): Promise<Inference[]>;
}

/** Callers take turns by this many pairs, and one that has given up costs no more than that. */
const TURN = 8;

function startCrossEncoder(
  role: 'reranking' | 'entailment',
  faultIn: (labels: string[]) => string | undefined,
  settings: CrossEncoderSettings,
  options: CrossEncoderOptions,
): [Loadable<CrossEncoderModel>, (pairs: readonly Pair[], signal?: AbortSignal) => Promise<number[][]>] {
  const loader = startLoader<CrossEncoderModel, string[], Pair[], number[][]>(
    {
      role,
      task: 'sequence classification',
      absent: `There is no ${role} model. Set ${role}.model to have one.`,
      worker: new URL(`./pairs.worker${extname(import.meta.url)}`, import.meta.url),
      describe(_, labels) {
        const fault = faultIn(labels);
        if (fault) throw new Error(fault);
        return Promise.resolve({ name: settings.model, languages: settings.languages, labels });
      },
    },
    settings,
    options,
  );
  const queue = new PQueue({ concurrency: 1 });

  async function logitsOf(pairs: readonly Pair[], signal?: AbortSignal): Promise<number[][]> {
    const byLength = pairs
      .map((pair, at) => ({ pair, at, length: pair[0].length + pair[1].length }))
      .sort((a, b) => a.length - b.length);
    const logits: number[][] = [];
    for (let start = 0; start < byLength.length; start += TURN) {
      const turn = byLength.slice(start, start + TURN);
      const found = await queue.add(() => loader.run(turn.map(({ pair }) => pair)), { signal });
      for (const [row, { at }] of turn.entries()) logits[at] = found[row] ?? [];
    }
    return logits;
  }

  return [
    { state: () => loader.state(), settled: () => loader.settled(), close: () => loader.close() },
    logitsOf,
  ];
}

/** Starts to load the model at once. */
export function createReranker(settings: CrossEncoderSettings, options: CrossEncoderOptions): Reranker {
  const [model, logitsOf] = startCrossEncoder(
    'reranking',
    ({ length }) =>
      length === 1 ? undefined : `it gives ${length} scores for a pair, and a reranker gives one`,
    settings,
    options,
  );
  return {
    ...model,
    async score(query, passages, signal) {
      const pairs = passages.map((passage): Pair => [query, passage]);
      return (await logitsOf(pairs, signal)).flat();
    },
  };
}

/** Starts to load the model at once. */
export function createEntailer(settings: CrossEncoderSettings, options: CrossEncoderOptions): Entailer {
  const [model, logitsOf] = startCrossEncoder(
    'entailment',
    (labels) => (labels.includes('entailment') ? undefined : 'its config.json names no output "entailment"'),
    settings,
    options,
  );
  return {
    ...model,
    async infer(pairs, signal) {
      const state = await model.settled();
      const labels = state.status === 'ready' ? state.model.labels : [];
      return (await logitsOf(pairs, signal)).map((logits) => {
        const odds = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
        const share = (label: string): number =>
          (odds[labels.indexOf(label)] ?? 0) / odds.reduce((a, b) => a + b);
        const entailed = share('entailment');
        return {
          entailed,
          contradicted: labels.includes('contradiction') ? share('contradiction') : 1 - entailed,
        };
      });
    },
  };
}
