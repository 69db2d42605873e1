import './inspect.css';
import type { Run, RunInspection } from '@shirabe/contracts';
import { useQuery } from '@tanstack/react-query';
import { ExternalLink as ExternalIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { api, ApiError, path } from '../api/client.ts';
import { useFormat } from '../i18n/format.ts';
import { useStrings } from '../i18n/strings.ts';
import { Cited } from '../runs/Cited.tsx';
import { Degraded } from '../runs/Degraded.tsx';
import { isWithdrawn, useRun } from '../runs/live.ts';
import { PendingAction } from '../runs/PendingAction.tsx';
import { StatusBadge } from '../runs/StatusBadge.tsx';
import { CopyButton } from '../ui/Button.tsx';
import { ExternalLink } from '../ui/ExternalLink.tsx';
import { Page } from '../ui/Page.tsx';
import { ErrorNotice, Loaded } from '../ui/states.tsx';
import { Graph } from './Graph.tsx';
import { strings } from './strings.ts';
import { Timeline, totalTime } from './Timeline.tsx';
import { Verdicts } from './Verdicts.tsx';

const POLL_MS = 1000;

interface Inspected {
  run: Run;
  inspection: RunInspection;
}

function Figures({ run: { usage, trace_id }, inspection: { steps, trace_url } }: Inspected): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const figures = [
    [t.time, steps.length > 0 ? format.duration(totalTime(steps)) : '–'],
    [t.calls, format.number(usage.model_calls)],
    [t.tokensIn, format.number(usage.input_tokens)],
    [t.tokensOut, format.number(usage.output_tokens)],
  ];
  return (
    <dl className="run-figures card">
      {figures.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
      <div className="run-trace">
        <dt>{t.trace}</dt>
        <dd>
          {trace_url ? (
            <ExternalLink href={trace_url}>
              {t.openTrace} <ExternalIcon />
            </ExternalLink>
          ) : (
            <code className="truncate">{trace_id}</code>
          )}
          <CopyButton text={trace_id} label={t.copyTrace} />
        </dd>
      </div>
    </dl>
  );
}

function Details({ run, inspection }: Inspected): ReactNode {
  const t = useStrings(strings);
  const { steps, next, edges } = inspection;
  const path = steps.length > 0 ? [...steps.map(({ node }) => node), next[0] ?? '__end__'] : [];
  return (
    <>
      <Figures run={run} inspection={inspection} />
      <div className="inspection">
        <div className="stack">
          <section className="card stack tight">
            <h2>{t.steps}</h2>
            {steps.length === 0 && run.status !== 'running' && <p className="muted">{t.pruned}</p>}
            <Timeline run={run} steps={steps} />
          </section>
          <Verdicts sent={run.grade?.sentences ?? []} rejected={steps.flatMap(({ rejected }) => rejected)} />
          {run.answer && (
            <section className="card stack tight">
              <h2>{t.result}</h2>
              <Cited text={run.answer} citations={run.citations} />
            </section>
          )}
        </div>
        <div className="stack">
          {edges.length > 0 && (
            <section className="card stack tight">
              <h2>{t.graph}</h2>
              <Graph edges={edges} path={path} />
            </section>
          )}
          {run.queries.length > 0 && (
            <section className="card stack tight">
              <h2>{t.queries}</h2>
              <ol className="queries">
                {run.queries.map((query) => (
                  <li key={query}>{query}</li>
                ))}
              </ol>
            </section>
          )}
        </div>
      </div>
    </>
  );
}

function Inspection({ run }: { run: Run }): ReactNode {
  const route = path`/v1/runs/${run.run_id}/steps`;
  const query = useQuery({
    queryKey: [route, run.status, run.pending?.id],
    queryFn: ({ signal }) => api.get<RunInspection>(route, {}, signal),
    refetchInterval: run.status === 'running' && POLL_MS,
    placeholderData: (earlier) => earlier,
  });
  return <Loaded query={query}>{(inspection) => <Details run={run} inspection={inspection} />}</Loaded>;
}

export function RunPage(): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const { id = '' } = useParams();
  return (
    <Loaded query={useRun(id, { steps: false })}>
      {({ run }) => (
        <Page
          title={t.title}
          description={run.question}
          back={{ to: path`/threads/${run.thread_id}`, label: t.back }}
          actions={
            <>
              <small>
                {run.agent} · {format.dateTime(run.created_at)}
              </small>
              <StatusBadge status={run.status} />
            </>
          }
        >
          {run.pending && <PendingAction key={run.pending.id} runId={id} pending={run.pending} />}
          <ErrorNotice error={run.error && new ApiError(run.error)} />
          <Degraded degraded={run.degraded} />
          {!isWithdrawn(run) && <Inspection key={id} run={run} />}
        </Page>
      )}
    </Loaded>
  );
}
