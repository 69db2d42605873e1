import type { Hit, Run, SearchReply, SearchRequest } from '@shirabe/contracts';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client.ts';
import { DocumentDialog } from '../documents/DocumentDialog.tsx';
import { usePlaceName } from '../documents/places.ts';
import { quotedBy } from '../documents/quoted.ts';
import { snippetOf } from '../documents/snippet.ts';
import { useStrings } from '../i18n/strings.ts';
import { ErrorNotice } from '../ui/states.tsx';
import { strings } from './strings.ts';

const SHOWN = 3;

/** The passages nearest to a run's question, as the documents stand now. */
export function useNearest({ queries, question, route }: Run): UseQueryResult<Hit[]> {
  const collections = route.collections.length > 0 ? route.collections : undefined;
  const search = { query: queries[0] ?? question, collections, k: 8 } satisfies SearchRequest;
  return useQuery({
    queryKey: ['/v1/search', search],
    queryFn: ({ signal }) => api.post<SearchReply>('/v1/search', search, signal),
    select: ({ hits }) => hits,
    refetchOnWindowFocus: false,
  });
}

export function Nearest({ run }: { run: Run }): ReactNode {
  const t = useStrings(strings);
  const placeOf = usePlaceName();
  const { data: hits = [], error } = useNearest(run);
  const [opened, setOpened] = useState<Hit>();
  if (hits.length === 0) return <ErrorNotice error={error} />;
  return (
    <div className="stack tight">
      <small>
        <strong>{t.nearest}</strong> · {t.nearestHint}
      </small>
      <ul className="sources plain-list" aria-label={t.nearest}>
        {hits.slice(0, SHOWN).map((hit, at) => (
          <li key={at}>
            <button type="button" className="source" onClick={() => setOpened(hit)}>
              <strong className="truncate">{hit.title}</strong>
              <small className="truncate">
                {[hit.collection, placeOf(hit.title, hit.location)].filter(Boolean).join(' · ')}
              </small>
              <span className="source-text">{snippetOf(hit.text)}</span>
            </button>
          </li>
        ))}
      </ul>
      {opened && (
        <DocumentDialog
          collection={opened.collection}
          id={opened.document_id}
          passage={quotedBy(opened)}
          onClose={() => setOpened(undefined)}
        />
      )}
    </div>
  );
}
