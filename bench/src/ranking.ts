import { differences, meanOfGroups, ndcgAt } from '@shirabe/cli/scoring';
import { Run } from '@shirabe/contracts';
import { byKeywords, exactVectors, type Nearest } from './peers/baselines.ts';
import { readCommand } from './peers/command.ts';
import { defaultEmbedder } from './peers/embedder.ts';
import { PEERS, withPeers } from './peers/peers.ts';
import { drive, type Post } from './speed/load.ts';
import type { Question } from './speed/questions.ts';
import { search, withShirabe } from './speed/shirabe.ts';
import { openDataFolder } from './speed/stored.ts';

/** Passages, which is deep enough for ten documents and the most that Shirabe gives. */
const DEPTH = 100;
const AT_ONCE = 4;
const [ROUTED, TOLD] = ['Shirabe, routing', 'Shirabe, told the collection'];

const { questions: all, limit, ...options } = await readCommand('ranking.ts');
const questions = all.filter(({ half }) => half === 'held out').slice(0, limit);
const rankings = new Map<string, Map<Question, string[]>>();

async function rank(system: string, documentsFor: (question: Question) => Promise<string[]>): Promise<void> {
  const ranked = new Map<Question, string[]>();
  const { errors, seconds } = await drive(questions, AT_ONCE, async (one) =>
    ranked.set(one, await documentsFor(one)),
  );
  if (errors > 0) throw new Error(`${system} failed on ${errors} questions.`);
  rankings.set(system, ranked);
  console.error(`${system}: ${Math.round(seconds)} s`);
}

/** Another collection's document takes a place, and is never a relevant one, whatever its id. */
async function searched(
  post: Post,
  { question, collection }: Question,
  collections: string[],
): Promise<string[]> {
  const hits = await search(post, { query: question, collections, k: DEPTH });
  return hits.map((hit) => (hit.collection === collection ? '' : `${hit.collection}\n`) + hit.document_id);
}

await withShirabe(options, async ({ post }) => {
  await rank(TOLD, (one) => searched(post, one, [one.collection]));
  await rank(ROUTED, async (one) => {
    const { collections } = (await post('/v1/ask', { question: one.question }, Run)).route;
    if (collections.join() === one.collection) return rankings.get(TOLD)?.get(one) ?? [];
    return collections.length > 0 ? searched(post, one, collections) : [];
  });
  await rank('every collection', (one) => searched(post, one, options.collections));
});

// A retriever makes no chat call, so nothing needs to answer at this address.
await withPeers({ ...options, chatUrl: 'http://chat.invalid/v1' }, async (start) => {
  for (const name of PEERS) {
    const peer = await start(name);
    await rank(name, ({ question, collection }) => peer.retrieve(question, collection, DEPTH));
  }
});

const db = openDataFolder(options.home);
await rank('keywords alone', ({ question, collection }) => byKeywords(db, collection, question, DEPTH));
const embedder = defaultEmbedder();
const nearest = new Map<string, Nearest>();
for (const collection of options.collections) nearest.set(collection, await exactVectors(db, collection));
await rank('vectors alone', async ({ question, collection }) => {
  const passages = nearest.get(collection)?.(await embedder.embedQuery(question), DEPTH) ?? [];
  return passages.map(({ document_id }) => document_id);
});
await Promise.all([embedder.close(), db.destroy()]);

const bySet = Map.groupBy(questions, ({ set }) => set);
const parts = [
  ...[...bySet].map(([set, some]) => [set, [some]] as const),
  ['mean of the sets', [...bySet.values()]] as const,
];
for (const [title, groups] of parts) {
  const scores = (system: string, some: Question[]) =>
    some.map((one) => ndcgAt(10, rankings.get(system)?.get(one) ?? [], one.relevant));
  const lead = (ours: string, theirs: string) => {
    const { value, low, high } = meanOfGroups(
      groups.map((some) => differences(scores(ours, some), scores(theirs, some))),
    );
    return `${value.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`;
  };
  const rowOf = (system: string) => ({
    'nDCG@10': meanOfGroups(groups.map((some) => scores(system, some))).value.toFixed(3),
    ...(system !== TOLD && { 'lead when told': lead(TOLD, system) }),
    ...(system !== TOLD && system !== ROUTED && { 'lead when routing': lead(ROUTED, system) }),
  });
  console.log(`${title}, ${groups.flat().length} questions`);
  console.table(Object.fromEntries(rankings.keys().map((system) => [system, rowOf(system)])));
}
