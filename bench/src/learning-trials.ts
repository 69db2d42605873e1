import { adminCaller, defaultTuning, LearningSettings, withChanges } from '@shirabe/contracts';
import { findCollection } from '@shirabe/database';
import {
  completed,
  gatherProposals,
  judgeProposals,
  type Changes,
} from '@shirabe/evaluator/learning/contest';
import { groupQuestions } from '@shirabe/evaluator/learning/duplicates';
import { verdictsOn } from '@shirabe/evaluator/learning/feedback';
import type { Learned, Rated } from '@shirabe/evaluator/learning/learner';
import { retrievalLearners } from '@shirabe/evaluator/learning/learners';
import { ndcgOf, type Searches } from '@shirabe/evaluator/learning/searches';
import { splitFeedback, type Stored } from '@shirabe/evaluator/learning/split';
import { rankingUnder } from '@shirabe/evaluator/learning/wordings';
import { mean, range } from 'es-toolkit';
import { lot, partsOf, readClaims, signed, thirds, type Claim } from './learning/parts.ts';
import { cachedSearches } from './learning/searches.ts';
import { defaultEmbedder } from './peers/embedder.ts';
import { openDataFolder } from './speed/stored.ts';

// Many optimisations with the evaluator's own split, learners and test of gains, on searches that are made once.
// The guards need the answer graph and are left out: they can only turn a release down.

const [folder, home] = process.argv.slice(2);
if (!folder || !home) throw new Error('Usage: learning-trials.ts SET_FOLDER DATA_FOLDER');
const SPLITS = 10;
const RANDOM_TRIALS = 100;

const { collection, claims } = await readClaims(folder);
const db = openDataFolder(home);
const embedder = defaultEmbedder();
const searches = await cachedSearches(db, embedder, collection);
const { id, service } = await findCollection(db, adminCaller, collection);
const documents = await db
  .selectFrom('documents')
  .select(['key', 'id'])
  .where('collection_id', '=', id)
  .orderBy('key')
  .execute();
const keyOf = new Map(documents.map((one) => [one.id, one.key]));

/** What a caller says of a run: by default, "down" if it cited none of the named documents. */
interface Label {
  named: number[];
  rating?: Rated['rating'];
}
type Labeller = (claim: Claim, found: number[], draw: (purpose: string) => number) => Label;

function drawn(keys: number[], share: number): number[] {
  return keys.slice(Math.floor(share * keys.length)).slice(0, 1);
}

const everyKey = [...keyOf.values()];
const truthful: Labeller = ({ relevant }) => ({ named: relevant.flatMap((one) => keyOf.get(one) ?? []) });
const anyDocument: Labeller = (_, __, draw) => ({ named: drawn(everyKey, draw('document')) });
const anyHit: Labeller = (_, found, draw) => ({ named: drawn(found.slice(0, 10), draw('document')) });
const coinToss: Labeller = (_, __, draw) => ({ named: [], rating: draw('rating') < 0.5 ? 'up' : 'down' });
const wrongHit: Labeller = (claim, found, draw) =>
  anyHit(
    claim,
    found.filter((key) => !truthful(claim, found, draw).named.includes(key)),
    draw,
  );
const fifthOf =
  (wrong: Labeller): Labeller =>
  (claim, found, draw) =>
    (draw('wrong') < 0.2 ? wrong : truthful)(claim, found, draw);

/** A stand-in for the run: it cites the first document if its evidence is enough, and else abstains. */
async function rate(claim: Claim, labeller: Labeller, seed: number): Promise<Rated> {
  const { question, group } = claim;
  const asked: Rated = {
    run_id: question,
    question,
    group,
    caller: adminCaller,
    agent: 'answer',
    route: [collection],
    correction: null,
    created_at: '',
    status: 'abstained',
    rating: 'up',
    right: [],
    wrong: [],
  };
  const { matches } = await searches.search(asked, collection);
  const found = [...new Set(matches.map(({ document_key }) => document_key))];
  const isAnswered = matches.slice(0, 3).some(({ evidence }) => evidence >= defaultTuning.evidence.answer_at);
  const cited = isAnswered ? found.slice(0, 1) : [];
  const label = labeller(claim, found, (purpose) => lot(seed, purpose, question));
  const rating = label.rating ?? (cited.some((key) => label.named.includes(key)) ? 'up' : 'down');
  const sources = (relation: 'named' | 'cited', keys: number[]) =>
    keys.map((document_key) => ({
      run_id: question,
      relation,
      service,
      collection,
      document_key,
      document_id: String(document_key),
      version: 1,
    }));
  const verdicts = verdictsOn([...sources('named', label.named), ...sources('cited', cited)], rating);
  return { ...asked, ...verdicts, rating, status: isAnswered ? 'answered' : 'abstained' };
}

/** What one optimisation leaves for the next. */
interface Past {
  live: Changes;
  uses: Map<string, Stored['use']>;
}

function under(learned: Learned[]): Searches {
  const rank = rankingUnder(learned);
  const tuning = withChanges(
    defaultTuning,
    learned.map(({ change }) => change),
  );
  return {
    tuning,
    async search(rated, _, { wordings, vector_weight = tuning.collections[collection]?.vector_weight } = {}) {
      const found = await searches.search(rated, collection, { vector_weight });
      if (!wordings) return found;
      const ranked = rank(rated.question, collection, found);
      return { ...found, matches: ranked.map((match) => ({ fused: 0, evidence: 0, ...match })) };
    },
  };
}

const changesIn = ({ live }: Past) => [...live.values()].flat();

/** Activates the release if it passes. */
async function optimize(some: Claim[], labeller: Labeller, seed: number, past: Past): Promise<boolean> {
  const groups = await groupQuestions(some.map(({ question }) => question));
  const feedback = [];
  for (const [at, claim] of some.entries())
    feedback.push({
      ...(await rate(claim, labeller, seed)),
      group: groups[at] ?? 0,
      use: past.uses.get(claim.question) ?? 'new',
    });
  const split = splitFeedback(feedback, String(seed), LearningSettings.parse({}).caller_share);
  if (typeof split === 'string') throw new Error(split);
  const lesson = {
    live: past.live,
    budget: { chat: undefined, left: () => 0 },
    signal: new AbortController().signal,
  };
  const { winners } = await judgeProposals(
    await gatherProposals(retrievalLearners(under(changesIn(past))), split, lesson),
    split,
  );
  past.live = await completed(past.live, winners, split);
  for (const { question, use } of feedback) past.uses.set(question, use === 'new' ? 'seen' : use);
  for (const { question } of winners.length > 0 ? feedback : split.heldOut) past.uses.set(question, 'spent');
  return winners.length > 0;
}

async function gainsOn(rest: Claim[], learned: Learned[]): Promise<Map<Claim, number>> {
  const release = under(learned);
  const gains = new Map<Claim, number>();
  for (const claim of rest) {
    const truth = await rate(claim, truthful, 0);
    const before = await searches.search(truth, collection);
    const after = await release.search(truth, collection, { wordings: true });
    gains.set(claim, ndcgOf(after.matches, truth, collection) - ndcgOf(before.matches, truth, collection));
  }
  return gains;
}

/** Means over the splits, in which a candidate that failed the gate gains nothing. */
async function trials(labeller: Labeller, share = 1, rounds = 1): Promise<Record<string, string | number>> {
  const means = new Map<string, number[]>();
  let [passed, ratings] = [0, 0];
  for (const seed of range(1, SPLITS + 1)) {
    const { rated: all, rest } = thirds(claims, seed);
    const rated = all.slice(0, Math.round(share * all.length));
    const past = { live: new Map(), uses: new Map() };
    for (const round of range(1, rounds + 1))
      passed += Number(await optimize(rated.slice(0, (round * rated.length) / rounds), labeller, seed, past));
    const gains = await gainsOn(rest, changesIn(past));
    ratings = rated.length;
    for (const [part, some] of Object.entries(partsOf(rated, rest)))
      means.set(part, [...(means.get(part) ?? []), mean(some.map((claim) => gains.get(claim) ?? NaN))]);
  }
  const spread = (values: number[]) =>
    `${signed(mean(values))} (${signed(Math.min(...values))} to ${signed(Math.max(...values))})`;
  return {
    ratings,
    passed: `${passed} of ${SPLITS * rounds}`,
    ...Object.fromEntries([...means].map(([part, values]) => [part, spread(values)])),
  };
}

console.log(`The change in nDCG@10 on the rest: the mean of ${SPLITS} splits, and its range`);
const rows: Record<string, object> = {};
for (const share of [0.125, 0.25, 0.5, 0.75, 1])
  rows[`right labels, ${100 * share}%`] = await trials(truthful, share);
rows['right labels, in three rounds'] = await trials(truthful, 1, 3);
rows['a fifth name any document'] = await trials(fifthOf(anyDocument));
rows['a fifth name a wrong hit'] = await trials(fifthOf(wrongHit));
console.table(rows);

const random = {
  'any document': anyDocument,
  'one of the ten best hits': anyHit,
  'up or down by a coin': coinToss,
};
for (const [name, labeller] of Object.entries(random)) {
  let passed = 0;
  for (const seed of range(1, RANDOM_TRIALS + 1))
    passed += Number(
      await optimize(thirds(claims, seed).rated, labeller, seed, { live: new Map(), uses: new Map() }),
    );
  console.log(`Random feedback, ${name}: ${passed} of ${RANDOM_TRIALS} passed`);
}
await Promise.all([embedder.close(), db.destroy()]);
