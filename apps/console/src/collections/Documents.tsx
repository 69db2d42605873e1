import type { Collection, DocumentSummary, Hit, SearchReply, SearchRequest } from '@shirabe/contracts';
import { useQuery } from '@tanstack/react-query';
import { FileText, Files, GraduationCap, Lock, Search, SearchX, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { api, path } from '../api/client.ts';
import { refresh, useList } from '../api/queries.ts';
import { DocumentDialog } from '../documents/DocumentDialog.tsx';
import { usePlaceName } from '../documents/places.ts';
import { quotedBy, type Quoted } from '../documents/quoted.ts';
import { snippetOf } from '../documents/snippet.ts';
import { useFormat } from '../i18n/format.ts';
import { useStrings } from '../i18n/strings.ts';
import { Badge } from '../ui/Badge.tsx';
import { IconButton } from '../ui/Button.tsx';
import { FormDialog } from '../ui/Dialog.tsx';
import { textIn } from '../ui/Field.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Empty, Loaded, More } from '../ui/states.tsx';
import { Facts } from './Facts.tsx';
import { strings } from './strings.ts';

const HITS = 20;

/** A document, or a passage of one. */
type Target = Pick<Hit, 'collection' | 'document_id' | 'title'> & { passage?: Quoted };

interface Actions {
  onOpen: (target: Target) => void;
  onDelete?: (target: Target) => void;
}

function Row({
  target,
  onOpen,
  onDelete,
  children,
}: Actions & { target: Target; children: ReactNode }): ReactNode {
  const t = useStrings(strings);
  const { collection, document_id, title } = target;
  return (
    <li>
      <FileText />
      <div className="entry-words">
        <button type="button" className="entry-title" onClick={() => onOpen(target)}>
          {title}
        </button>
        {children}
      </div>
      <Link
        className="button quiet icon"
        to={path`/agents/quiz?collection=${collection}&document=${document_id}`}
        aria-label={t.quizOn(title)}
        title={t.quizOn(title)}
      >
        <GraduationCap />
      </Link>
      {onDelete && <IconButton icon={Trash2} label={t.deleteNamed(title)} onClick={() => onDelete(target)} />}
    </li>
  );
}

function All({ collection, ...actions }: Actions & { collection: string }): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const list = useList<DocumentSummary>(path`/v1/collections/${collection}/documents`);
  const empty = (
    <Empty icon={Files} title={t.noDocuments}>
      {actions.onDelete ? t.noDocumentsWriter : t.noDocumentsHint}
    </Empty>
  );
  return (
    <>
      <Loaded query={list} empty={empty}>
        {(documents) => (
          <ul className="plain-list entries">
            {documents.map(({ id, title, modified_at, groups }) => (
              <Row key={id} target={{ collection, document_id: id, title }} {...actions}>
                <small>
                  {id !== title && `${id} · `}
                  {format.date(modified_at)}{' '}
                  {groups.length > 0 && <Badge icon={Lock}>{t.onlyFor(groups.join(', '))}</Badge>}
                </small>
              </Row>
            ))}
          </ul>
        )}
      </Loaded>
      <More list={list} />
    </>
  );
}

function Hits({ collection, query, ...actions }: Actions & { collection: string; query: string }): ReactNode {
  const t = useStrings(strings);
  const placeOf = usePlaceName();
  const request = { query, collections: [collection], k: HITS } satisfies SearchRequest;
  const search = useQuery({
    queryKey: ['/v1/search', request],
    queryFn: ({ signal }) => api.post<SearchReply>('/v1/search', request, signal),
  });
  return (
    <Loaded query={search}>
      {({ hits, degraded }) => (
        <>
          {degraded.map(({ detail }) => (
            <Notice key={detail} tone="warn">
              {detail}
            </Notice>
          ))}
          {hits.length === 0 ? (
            <Empty icon={SearchX} title={t.noHits}>
              {t.noHitsHint}
            </Empty>
          ) : (
            <ul className="plain-list entries" aria-label={t.hits}>
              {hits.map((hit) => (
                <Row
                  key={`${hit.document_id} ${hit.location.start}`}
                  target={{ ...hit, passage: quotedBy(hit) }}
                  {...actions}
                >
                  <small>
                    {[hit.document_id, placeOf(hit.title, hit.location)].filter(Boolean).join(' · ')}
                  </small>
                  <p className="hit-text">{snippetOf(hit.text)}</p>
                </Row>
              ))}
            </ul>
          )}
        </>
      )}
    </Loaded>
  );
}

export function Documents({
  collection,
  mayWrite,
}: {
  collection: Collection;
  mayWrite: boolean;
}): ReactNode {
  const t = useStrings(strings);
  const { name } = collection;
  // Not in the address, which browsers keep in their history.
  const [query, setQuery] = useState('');
  const [opened, onOpen] = useState<Target>();
  const [doomed, setDoomed] = useState<Target>();
  const actions = { collection: name, onOpen, onDelete: mayWrite ? setDoomed : undefined };
  const remove = async ({ document_id }: Target): Promise<void> => {
    await api.delete(path`/v1/collections/${name}/documents/${document_id}`);
    await Promise.all([refresh('/v1/collections'), refresh('/v1/search')]);
  };
  return (
    <section className="stack">
      <div className="row between">
        <div>
          <h2>{query ? t.hits : t.documents}</h2>
          <Facts collection={collection} />
        </div>
        {(collection.documents > 0 || query) && (
          <form
            role="search"
            className="document-search"
            onSubmit={(event) => {
              event.preventDefault();
              setQuery(textIn(new FormData(event.currentTarget), 'query'));
            }}
          >
            <input
              type="search"
              name="query"
              aria-label={t.searchHere}
              placeholder={t.searchHere}
              onChange={({ target }) => target.value === '' && setQuery('')}
            />
            <IconButton type="submit" icon={Search} label={t.search} />
          </form>
        )}
      </div>
      {query ? <Hits query={query} {...actions} /> : <All {...actions} />}
      {opened && (
        <DocumentDialog
          collection={name}
          id={opened.document_id}
          passage={opened.passage}
          onClose={() => onOpen(undefined)}
        />
      )}
      {doomed && (
        <FormDialog
          title={t.deleteTitle(doomed.title)}
          action={t.delete}
          danger
          onSubmit={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          <p>{t.deleteDocumentWarning(doomed.document_id)}</p>
        </FormDialog>
      )}
    </section>
  );
}
