import {
  distinctDegradations,
  ShirabeError,
  type Degradation,
  type Hit,
  type SearchReply,
} from '@shirabe/contracts';
import { shownPassage } from '@shirabe/documents';
import { Library, type LibraryOptions, type Ranked } from './library.ts';

/** A collection keeps its own order, and stands as high as its best evidence: raw scores never meet. */
function toHits({ matches }: Ranked): Hit[] {
  const evidence = Math.max(...matches.slice(0, 3).map((match) => match.evidence));
  const best = matches[0]?.fused ?? 0;
  return matches.map(({ passage, fused }) => {
    const { collection, document_id, version, title } = passage;
    return {
      collection,
      document_id,
      version,
      title,
      ...shownPassage(passage),
      score: best > 0 ? (evidence * fused) / best : 0,
    };
  });
}

export async function searchCollections(
  options: Omit<LibraryOptions, 'degrade'>,
  query: string,
  k: number,
): Promise<SearchReply> {
  const degraded: Degradation[] = [];
  const library = new Library({ ...options, degrade: (...more) => degraded.push(...more) });
  const found = await library.search(
    options.collections.map(({ name }) => name),
    { query, k },
  );
  // An empty list would say that nothing matches.
  if (found.length === 0 && library.unreached().length > 0) {
    throw new ShirabeError('unavailable', degraded.map(({ detail }) => detail).join(' '));
  }
  const hits = found.flatMap(toHits).sort((a, b) => b.score - a.score);
  return { hits: hits.slice(0, k), degraded: distinctDegradations(degraded) };
}
