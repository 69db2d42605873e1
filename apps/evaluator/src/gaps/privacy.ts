import type { Caller } from '@shirabe/contracts';
import { findCollections, groupsInUse, mayWrite, type Database } from '@shirabe/database';
import { questionKeywords } from '@shirabe/language';
import { maxBy } from 'es-toolkit';
import type { Miss } from './misses.ts';
import { byTopic, wordsWhere } from './topics.ts';

// A thread is its subject's alone, and feedback its giver's and the admins'. So of any other question, a gap
// shows only the words that several callers used.

/** A miss as a viewer gets it. One that is `masked` has only shared words for its question. */
export interface Shown extends Miss {
  masked: boolean;
}

/** The misses that may count for the viewer at all. */
export async function inViewOf(db: Database, viewer: Caller, misses: Miss[]): Promise<Miss[]> {
  const collections = await findCollections(db, viewer);
  const readable = new Set(collections.map(({ name }) => name));
  const tended = new Set(collections.filter((one) => mayWrite(viewer, one)).map(({ name }) => name));
  const lacked = new Set(viewer.role === 'writer' ? await groupsInUse(db) : []);
  for (const group of viewer.groups) lacked.delete(group);

  // Whoever reads more than the viewer may have put what they read into a question.
  const readsMore = ({ role, groups }: Caller): boolean =>
    role === 'admin' ? lacked.size > 0 : groups.some((group) => lacked.has(group));
  const counts = ({ asker, route: [first] }: Miss): boolean =>
    viewer.role === 'admin' ||
    asker.subject === viewer.subject ||
    (first !== undefined && tended.has(first) && !readsMore(asker));
  return misses
    .filter(counts)
    .map((miss) => ({ ...miss, route: miss.route.filter((name) => readable.has(name)) }));
}

function sharedWords(topic: Miss[], minAskers: number): string {
  const askers = new Map<string, Set<string>>();
  for (const { question, asker } of topic)
    for (const term of questionKeywords(question))
      askers.set(term, (askers.get(term) ?? new Set<string>()).add(asker.subject));
  const isShared = (term: string): boolean => (askers.get(term)?.size ?? 0) >= minAskers;
  const wordings = topic.slice(0, 20).map(({ question }) => wordsWhere(question, isShared));
  return maxBy(wordings, (words) => words.length)?.join(' ') ?? '';
}

/**
 * Private questions are grouped before any that the viewer asked is beside them. Otherwise a viewer could try
 * a guess as a question, and see whether its count rose.
 */
export async function masked(
  viewer: Caller,
  misses: Miss[],
  minAskers: number,
  signal?: AbortSignal,
): Promise<Shown[]> {
  const isOpen = ({ asker, downRated }: Miss): boolean =>
    asker.subject === viewer.subject || (downRated && viewer.role === 'admin');
  const others = misses.filter((miss) => !isOpen(miss));
  const shared = (await byTopic(others, signal)).flatMap((topic) => {
    const question = topic.length >= minAskers && sharedWords(topic, minAskers);
    return question ? topic.map((miss) => ({ ...miss, question, correction: null, masked: true })) : [];
  });
  return [...misses.filter(isOpen).map((miss) => ({ ...miss, masked: false })), ...shared];
}
