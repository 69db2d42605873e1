import type { Collection, Gap, Gaps as GapsPage, StaleAnswer } from '@shirabe/contracts';
import { useInfiniteQuery } from '@tanstack/react-query';
import { BookCheck, FileClock } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { api, path } from '../../api/client.ts';
import { useList } from '../../api/queries.ts';
import { useFormat } from '../../i18n/format.ts';
import { useStrings } from '../../i18n/strings.ts';
import { Choice } from '../../ui/Choice.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Section } from '../Section.tsx';
import { strings } from './strings.ts';

function GapRow({ gap }: { gap: Gap }): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const facts = [
    t.askedBy(gap.askers),
    gap.abstained > 0 && t.abstained(gap.abstained),
    gap.down_rated > 0 && t.downRated(gap.down_rated),
    format.ago(gap.last_asked_at),
  ];
  return (
    <li>
      <span className="gap-count" title={t.times(gap.count)}>
        <span aria-hidden>{format.number(gap.count)}</span>
        <span className="visually-hidden">{t.times(gap.count)}</span>
      </span>
      <div className="entry-words">
        <h3>{gap.topic}</h3>
        <small>
          {facts.filter(Boolean).join(' · ')}
          {gap.collection && (
            <>
              {' · '}
              <Link to={path`/collections/${gap.collection}`}>{gap.collection}</Link>
            </>
          )}
        </small>
        {gap.questions.length > 0 && (
          <ul className="plain-list gap-questions">
            {gap.questions.map(({ question, correction }) => (
              <li key={question}>
                {question}
                {correction && <small>{t.correction(correction)}</small>}
              </li>
            ))}
          </ul>
        )}
      </div>
    </li>
  );
}

function StaleRow({ answer: { question, rated_at, documents } }: { answer: StaleAnswer }): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  return (
    <li>
      <FileClock />
      <div className="entry-words">
        <h3>{question}</h3>
        <small>{t.rated(format.ago(rated_at))}</small>
        {documents.map(({ collection, document_id, cited_version, version }) => (
          <small key={`${collection}/${document_id}`}>
            {collection}/{document_id} · {t.versions(cited_version, version)}
          </small>
        ))}
      </div>
    </li>
  );
}

export function Gaps(): ReactNode {
  const t = useStrings(strings);
  const [days, setDays] = useState<keyof typeof t.days>('90');
  const [collection, setCollection] = useState('');
  const { data: collections = [] } = useList<Collection>('/v1/collections');
  const gaps = useInfiniteQuery({
    queryKey: ['/v1/gaps', days, collection],
    queryFn: ({ pageParam: cursor, signal }) =>
      api.get<GapsPage>('/v1/gaps', { days, collection: collection || undefined, cursor }, signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => ({
      ...pages[0],
      items: pages.flatMap(({ items }) => items),
      stale: pages.flatMap(({ stale }) => stale),
    }),
  });
  const filters = (
    <>
      <select
        className="admin-filter"
        aria-label={t.collection}
        value={collection}
        onChange={({ target }) => setCollection(target.value)}
      >
        <option value="">{t.allCollections}</option>
        {collections.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <Choice label={t.period} options={t.days} value={days} onChange={setDays} />
    </>
  );
  return (
    <>
      <Section title={t.title} about={t.about} actions={filters}>
        <Loaded query={gaps}>
          {({ items, withheld = 0, truncated }) => (
            <>
              {truncated && <Notice tone="warn">{t.truncated}</Notice>}
              {items.length === 0 ? (
                <Empty icon={BookCheck} title={t.none}>
                  {t.noneHint}
                </Empty>
              ) : (
                <ul className="plain-list entries">
                  {items.map((gap, at) => (
                    <GapRow key={at} gap={gap} />
                  ))}
                </ul>
              )}
              {withheld > 0 && <Notice tone="neutral">{t.withheld(withheld)}</Notice>}
            </>
          )}
        </Loaded>
      </Section>
      {gaps.data && gaps.data.stale.length > 0 && (
        <Section title={t.stale} about={t.staleAbout}>
          <ul className="plain-list entries">
            {gaps.data.stale.map((answer) => (
              <StaleRow key={answer.run_id} answer={answer} />
            ))}
          </ul>
        </Section>
      )}
      <More list={gaps} />
    </>
  );
}
