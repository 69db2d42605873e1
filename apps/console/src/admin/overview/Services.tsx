import type { Health, PartHealth, ServiceHealth } from '@shirabe/contracts';
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useGet } from '../../api/queries.ts';
import { useStrings, wordsFor } from '../../i18n/strings.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { ErrorNotice, Loaded } from '../../ui/states.tsx';
import { Section } from '../Section.tsx';
import { strings } from './strings.ts';

const CHECK_EVERY_MS = 10_000;
const looks = {
  ok: { tone: 'good', icon: CircleCheck },
  degraded: { tone: 'warn', icon: TriangleAlert },
  down: { tone: 'bad', icon: CircleAlert },
} as const;

function nameOf(t: typeof strings.en, name: string): string {
  return name.startsWith('rag.') ? t.rag(name.slice('rag.'.length)) : wordsFor(t.serviceNames, name);
}

function Part({ part: { kind, status, detail } }: { part: PartHealth }): ReactNode {
  const t = useStrings(strings);
  const isLacking = status === 'loading' || status === 'unavailable';
  return (
    <div>
      <dt>{wordsFor(t.parts, kind)}</dt>
      <dd>
        {isLacking && <Badge tone="warn">{t.partStatuses[status]}</Badge>}{' '}
        {status === 'off' ? t.partStatuses.off : (detail ?? (kind === 'vector_store' && t.inDatabase))}
      </dd>
    </div>
  );
}

function Service({ service: { name, status, detail, parts, jobs } }: { service: ServiceHealth }): ReactNode {
  const t = useStrings(strings);
  return (
    <li className="service">
      <h3>{nameOf(t, name)}</h3>
      {detail ? (
        <p>{detail}</p>
      ) : (
        <dl>
          {parts.map((part) => (
            <Part key={part.kind} part={part} />
          ))}
          {jobs && jobs.queued + jobs.running > 0 && (
            <div>
              <dt>{t.jobs}</dt>
              <dd>{t.backlog(jobs.running, jobs.queued)}</dd>
            </div>
          )}
        </dl>
      )}
      <Badge {...looks[status]}>{wordsFor(t.serviceStatuses, status)}</Badge>
    </li>
  );
}

function useHealth(): UseQueryResult<Health> {
  return useGet<Health>('/v1/health', { refetchInterval: CHECK_EVERY_MS });
}

/** For the top of the page, as the list may be out of sight. */
export function Trouble(): ReactNode {
  const t = useStrings(strings);
  const unwell = useHealth().data?.services.filter(({ status }) => status !== 'ok') ?? [];
  if (unwell.length === 0) return null;
  return (
    <Notice tone={unwell.some(({ status }) => status === 'down') ? 'bad' : 'warn'} title={t.trouble}>
      {unwell
        .map(({ name, status }) => `${nameOf(t, name)} (${wordsFor(t.serviceStatuses, status)})`)
        .join(', ')}
    </Notice>
  );
}

export function Services(): ReactNode {
  const t = useStrings(strings);
  const health = useHealth();
  return (
    <Section title={t.services} about={health.data && `Shirabe ${health.data.version}`}>
      <Loaded query={health}>
        {({ services }) =>
          // The last good report would say that all is well.
          health.error ? (
            <ErrorNotice error={health.error} />
          ) : (
            <ul className="plain-list entries">
              {services.map((service) => (
                <Service key={service.name} service={service} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}
