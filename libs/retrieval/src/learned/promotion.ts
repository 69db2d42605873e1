import type { KeywordWeights, Match } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import { completes, languageOf, PULLED_AMONG, pulledScore, type Pull } from '@shirabe/language';
import { passagesIn } from '../documents/scope.ts';
import { embeddingOfPassage } from '../indexes/embeddings.ts';
import { toVector } from '../indexes/vector-store.ts';
import { chance, evidenceAlone } from '../search/evidence.ts';
import { overlapWith } from '../search/overlap.ts';
import { loadPassages } from '../search/passages.ts';
import { similarityTo, type Found, type Lookup, type Search } from '../search/search.ts';
import { pullsFor } from './wordings.ts';

/** Of a led document that the search missed: how many passages are compared by vector, and how many are read. */
const COMPARED = 2000;
const READ = { withVectors: 4, without: 60 };
/** The log-odds that a full pull adds to a passage's own. */
const PULL_ODDS = 8;

/** The passage of a document that comes nearest to answering. */
async function bestPassage(
  db: Database,
  { scope, query, embedded, tuning }: Lookup,
  weights: KeywordWeights,
  documentKey: number,
): Promise<Match | undefined> {
  const reader = embedded?.languages.includes(languageOf(query)) ? embedded : undefined;
  const rows = await passagesIn(db, scope)
    .leftJoin('embeddings', (join) => join.on(embeddingOfPassage(reader?.index?.made_by ?? '')))
    .select(['passages.id', 'embeddings.vector'])
    .where('documents.key', '=', documentKey)
    .orderBy('passages.position')
    .limit(reader ? COMPARED : READ.without)
    .execute();
  const nearness = new Map(
    rows.map(({ id, vector }) => [id, reader && vector ? similarityTo(reader, toVector(vector)) : null]),
  );
  const nearest = [...nearness].sort((a, b) => (b[1] ?? 0) - (a[1] ?? 0)).map(([id]) => id);
  const ids = nearest.slice(0, rows[0]?.vector ? READ.withVectors : READ.without);
  if (ids.length === 0) return undefined;

  const overlapOf = overlapWith(query, weights);
  const matches = (await loadPassages(db, scope, ids)).map(({ passage, searchText }) => {
    const language = languageOf(passage.text);
    const similarity = reader?.languages.includes(language) ? (nearness.get(passage.id) ?? null) : null;
    const overlap = overlapOf(searchText);
    const read = { passage, fused: 0, overlap, similarity, isForeign: language !== languageOf(query) };
    const evidence = evidenceAlone(read, weights, tuning.evidence);
    const { matched, coverage } = overlap;
    return { passage, fused: 0, evidence, alone: evidence, matched, signals: { coverage, similarity } };
  });
  return matches.sort((a, b) => b.evidence - a.evidence)[0];
}

/** A likeness steers routing and ranking, but only the same question can turn an abstention into an answer. */
function raised(own: number, { strength, isSame }: Pull, { tuning, collection }: Lookup): number {
  const pulled = chance(Math.log(own / (1 - own)) + PULL_ODDS * strength);
  // Above a look-alike in another collection, which is why the question was corrected.
  if (isSame) return Math.max(pulled, chance(PULL_ODDS * strength));
  const answerAt = tuning.collections[collection]?.answer_at ?? tuning.evidence.answer_at;
  return own >= answerAt ? pulled : Math.max(own, Math.min(Math.max(pulled, strength), 0.9 * answerAt));
}

/** Runs a search, and raises the documents that the release's wordings lead to. */
export async function searchLearned(
  db: Database,
  request: Search,
  search: (request: Search) => Promise<Found>,
): Promise<Found> {
  if (request.release === undefined) return search(request);
  const found = await search({ ...request, k: Math.max(request.k, PULLED_AMONG) });
  const scores = found.matches.map(({ fused }) => fused);
  const led = new Map<number, Match>();
  for (const pull of await pullsFor(db, request, found.weights)) {
    const key = pull.wording.document_key;
    const own =
      found.matches.find(({ passage }) => passage.document_key === key) ??
      (await bestPassage(db, request, found.weights, key));
    if (!own) continue;
    const asked = found.weights.map(([keyword]) => keyword);
    const isSame = pull.isSame || completes(pull, asked, own.matched);
    led.set(own.passage.id, {
      ...own,
      fused: pulledScore(pull, own.fused, scores),
      evidence: raised(own.evidence, { ...pull, isSame }, request),
      vouched: isSame,
    });
  }
  const matches = [...led.values(), ...found.matches.filter(({ passage }) => !led.has(passage.id))];
  const { stages } = found;
  const fused = stages && [
    ...led.values().map(({ passage, fused: score }) => ({ passage_id: passage.id, score })),
    ...stages.fused.filter(({ passage_id }) => !led.has(passage_id)),
  ];
  return {
    ...found,
    matches: matches.sort((a, b) => b.fused - a.fused).slice(0, request.k),
    stages: fused && { ...stages, fused: fused.sort((a, b) => b.score - a.score) },
  };
}

/** A collection's evidence for routing, given what a look by keyword found there. */
export async function routingEvidence(
  db: Database,
  lookup: Lookup,
  weights: KeywordWeights,
  found: number,
): Promise<number> {
  const [pull] = await pullsFor(db, lookup, weights);
  return pull ? raised(found, pull, lookup) : found;
}
