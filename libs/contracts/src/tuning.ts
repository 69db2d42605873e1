import { z } from 'zod';

const share = z.number().min(0).max(1);
const weight = z.number().min(0);

export const PromptOverride = z.strictObject({
  instructions: z.string().optional(),
  examples: z.array(z.strictObject({ input: z.unknown(), output: z.unknown() })).optional(),
});
export type PromptOverride = z.infer<typeof PromptOverride>;

const CollectionTuning = z.strictObject({ vector_weight: share.optional(), answer_at: share.optional() });

/** A logistic model of "this passage answers the question". */
function evidenceModel(bias: number, coverage: number, similarity: number, matches: number) {
  return z
    .strictObject({
      bias: z.number().default(bias),
      coverage: z.number().default(coverage),
      similarity: z.number().default(similarity),
      matches: z.number().default(matches),
    })
    .prefault({});
}

/** The same once a search has shown how the passage stands among the others. `alone` weighs the log-odds above. */
function standingModel(
  ...[bias, alone, lead, linked, title, missingNames]: [number, number, number, number, number, number]
) {
  return z
    .strictObject({
      bias: z.number().default(bias),
      alone: z.number().default(alone),
      lead: z.number().default(lead),
      linked: z.number().default(linked),
      title: z.number().default(title),
      missing_names: z.number().default(missingNames),
    })
    .prefault({});
}

/** Every weight, threshold and prompt that can be learned. A run pins one value and passes it in its requests. */
export const Tuning = z.strictObject({
  retrieval: z
    .strictObject({
      vector_weight: share.default(0.6),
      /** Applies instead when the query is in a language that the embedding model lacks. */
      foreign_vector_weight: share.default(0.02),
      candidates: z.int().min(1).max(1000).default(100),
      /** What is added to a fused score, which is from 0 to 1, for the whole of each signal. */
      bonus: z
        .strictObject({
          coverage: weight.default(0.3),
          sentence: weight.default(0.7),
          phrase: weight.default(0.35),
          title: weight.default(0.7),
          hop: weight.default(0.5),
        })
        .prefault({}),
      /** With a reranking model: it reads the best `passages` if the first leads by at most `margin`, and each logit adds `weight`. */
      reranking: z
        .strictObject({
          passages: z.int().min(2).max(50).default(8),
          margin: weight.default(0.3),
          weight: weight.default(0.1),
        })
        .prefault({}),
    })
    .prefault({}),
  evidence: z
    .strictObject({
      hybrid: evidenceModel(-6.5, 6.8, 6.5, 0),
      keywords: evidenceModel(-6.3, 9.1, 0, 1.2),
      /** For a passage in another language than the question, which only a multilingual model can weigh. */
      across: evidenceModel(-4, 4, 9, 0),
      standing: z
        .strictObject({
          hybrid: standingModel(-2.8, 0.18, 3.5, 1.5, 0.6, -1.7),
          keywords: standingModel(-3.5, 0.8, 2, 0.9, 3.2, -3.1),
          // A name is often spelt in the other script, so its absence says nothing.
          across: standingModel(-1.8, 1.4, 2, 0, 0, 0),
        })
        .prefault({}),
      /** The most log-odds that its standing can cost a passage, and can gain it. */
      most_doubt: weight.default(2),
      most_credit: weight.default(2.5),
      /** How much more it can cost a passage that lacks all the question's names. */
      name_doubt: weight.default(10),
      /** Log-odds for a passage that holds an identifier which a short question names, and for one that holds none. */
      same_identifier: z.number().default(2),
      other_identifier: z.number().default(-5),
      answer_at: share.default(0.5),
    })
    .prefault({}),
  routing: z
    .strictObject({
      /** This and the margin are in log-odds of evidence. */
      description_weight: z.number().min(0).default(3),
      /** A collection this close to the best one is searched too. */
      margin: z.number().min(0).default(1.5),
      /** With no collection above this, the route is unsure. */
      sure_at: share.default(0.3),
    })
    .prefault({}),
  answer: z
    .strictObject({
      max_rewrites: z.int().min(0).max(4).default(2),
      max_regenerations: z.int().min(0).max(4).default(1),
      passages: z.int().min(1).max(20).default(6),
    })
    .prefault({}),
  quoting: z
    .strictObject({
      /** The log-odds that each signal adds to a sentence's holding the answer. */
      weights: z
        .strictObject({
          own: z.number().default(2.6),
          repeated: z.number().default(1.7),
          given: z.number().default(0.6),
          before: z.number().default(1.75),
          continues: z.number().default(1.1),
          distinct: z.number().default(2.15),
          named: z.number().default(0.1),
          phrase: z.number().default(1.1),
          number: z.number().default(1.25),
          name: z.number().default(0.8),
          length: z.number().default(0.45),
          evidence: z.number().default(0.45),
          rank: z.number().default(1.8),
          hop: z.number().default(0.7),
          opening: z.number().default(0.4),
          remedy: z.number().default(2.5),
          definition: z.number().default(1),
          meaning: z.number().default(12),
        })
        .prefault({}),
      /** Another sentence is quoted too if it is within `sure` of the best, plus `doubtful` for all of the question that the best lacks. */
      margin: z.strictObject({ sure: weight.default(1.5), doubtful: weight.default(6) }).prefault({}),
    })
    .prefault({}),
  grading: z.strictObject({ supported_at: share.default(0.6), unsure_at: share.default(0.4) }).prefault({}),
  collections: z.record(z.string(), CollectionTuning).default({}),
  prompts: z.record(z.string(), PromptOverride).default({}),
});
export type Tuning = z.infer<typeof Tuning>;

export const defaultTuning: Tuning = Tuning.parse({});
