import type { Run } from '@shirabe/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { path } from '../api/client.ts';
import { useList } from '../api/queries.ts';
import { useFormat } from '../i18n/format.ts';
import { StatusBadge } from '../runs/StatusBadge.tsx';
import { ErrorNotice, More } from '../ui/states.tsx';
import { useTask } from './names.ts';

/** The user's own runs of one agent. It shows nothing until there are some. */
export function PastRuns({ agent, title }: { agent: string; title: string }): ReactNode {
  const format = useFormat();
  const taskOf = useTask();
  const list = useList<Run>('/v1/runs', { agent, limit: 5 });
  if (!list.data?.length) return <ErrorNotice error={list.error} />;
  return (
    <section className="stack tight">
      <h2>{title}</h2>
      <ul className="plain-list entries">
        {list.data.map((run) => (
          <li key={run.run_id}>
            <div className="entry-words">
              <Link className="entry-title one-line" to={path`/agents/${agent}/runs/${run.run_id}`}>
                {taskOf(run)}
              </Link>
              <small>{format.ago(run.created_at)}</small>
            </div>
            {run.status !== 'completed' && <StatusBadge status={run.status} />}
          </li>
        ))}
      </ul>
      <More list={list} />
    </section>
  );
}
