import { setImmediate } from 'node:timers/promises';
import { contentWords, fold, keywords, questionKeywords } from '@shirabe/language';
import { countBy, maxBy, sumBy } from 'es-toolkit';

/** The cosine of two wordings' keywords, weighted by rarity, at which they are of one topic. */
const ALIKE_AT = 0.45;
// These keep the work for one wording constant, however many topics there are.
const MOST_KEYWORDS = 32;
const TOPICS_PER_KEYWORD = 32;
const YIELD_EVERY = 250;
const NAME_WORDS = 6;

interface Wording<Item> {
  terms: Set<string>;
  items: Item[];
}

interface Topic<Item> extends Wording<Item> {
  norm: number;
}

interface Worded {
  question: string;
}

async function* inTurns<Item>(items: Iterable<Item>, signal?: AbortSignal): AsyncIterable<Item> {
  let count = 0;
  for (const item of items) {
    if (++count % YIELD_EVERY === 0) await setImmediate(undefined, { signal });
    yield item;
  }
}

/** Equal for two questions that differ only in order, grammar and the words that do the asking. */
export function wordingOf(question: string): string {
  return questionKeywords(question).slice(0, MOST_KEYWORDS).sort().join(' ') || fold(question).toLowerCase();
}

async function wordingsOf<Item extends Worded>(
  items: Item[],
  signal?: AbortSignal,
): Promise<Wording<Item>[]> {
  const found = new Map<string, Wording<Item>>();
  for await (const item of inTurns(items, signal)) {
    const key = wordingOf(item.question);
    const wording = found.get(key) ?? { terms: new Set(key.split(' ')), items: [] };
    wording.items.push(item);
    found.set(key, wording);
  }
  return [...found.values()].sort((a, b) => b.items.length - a.items.length || a.terms.size - b.terms.size);
}

/**
 * Each wording, the most asked first, joins the topic whose first wording is most like it, or starts one.
 * Comparing with the first alone keeps a chain of near wordings from drifting into one topic.
 */
export async function byTopic<Item extends Worded>(items: Item[], signal?: AbortSignal): Promise<Item[][]> {
  const wordings = await wordingsOf(items, signal);
  const holders = new Map<string, number>();
  for (const { terms } of wordings) for (const term of terms) holders.set(term, (holders.get(term) ?? 0) + 1);
  // Smoothed, as among a few questions the words that recur are their topics, and not filler.
  const weight = (term: string): number =>
    Math.log((wordings.length + 200) / ((holders.get(term) ?? 0) + 10));

  const topics: Topic<Item>[] = [];
  const index = new Map<string, Topic<Item>[]>();
  for await (const { terms, items: asked } of inTurns(wordings, signal)) {
    const norm = Math.sqrt(sumBy([...terms], weight));
    const overlaps = new Map<Topic<Item>, number>();
    for (const term of terms) {
      const added = weight(term);
      for (const topic of index.get(term) ?? []) overlaps.set(topic, (overlaps.get(topic) ?? 0) + added);
    }
    const [nearest] = maxBy([...overlaps], ([topic, overlap]) => overlap / topic.norm) ?? [];
    const shared = [...terms].filter((term) => nearest?.terms.has(term));
    // One word in common, such as "policy", makes no topic, unless it is all that one of them says.
    const isAlike =
      nearest &&
      shared.length >= Math.min(2, terms.size, nearest.terms.size) &&
      sumBy(shared, weight) / (norm * nearest.norm) >= ALIKE_AT;
    if (isAlike) {
      for (const item of asked) nearest.items.push(item);
      continue;
    }
    const topic = { terms, items: asked, norm };
    topics.push(topic);
    for (const term of terms) {
      const listed = index.get(term) ?? [];
      if (listed.length < TOPICS_PER_KEYWORD) index.set(term, [...listed, topic]);
    }
  }
  return topics.map((topic) => topic.items);
}

/** The words of a question, as written, whose keywords all pass. */
export function wordsWhere(question: string, passes: (term: string) => boolean): string[] {
  return contentWords(question).filter((word) => keywords(word).every(passes));
}

/** The words of a topic's first question that most of its questions have. */
export function topicName(items: Worded[]): string {
  const first = items[0]?.question ?? '';
  const counts = countBy(
    items.slice(0, YIELD_EVERY).flatMap(({ question }) => questionKeywords(question)),
    (term) => ` ${term}`,
  );
  const half = Math.min(items.length, YIELD_EVERY) / 2;
  const shared = wordsWhere(first, (term) => (counts[` ${term}`] ?? 0) > half);
  return (shared.length > 0 ? shared : contentWords(first)).slice(0, NAME_WORDS).join(' ') || first;
}
