import type { Run } from '@shirabe/contracts';
import { Globe, ShieldCheck, Square, Workflow } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { ApiError, isPassing, path } from '../api/client.ts';
import { useStrings, wordsFor } from '../i18n/strings.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button, CopyButton } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { ErrorNotice, Loaded } from '../ui/states.tsx';
import { Cited } from './Cited.tsx';
import { Degraded } from './Degraded.tsx';
import { isWithdrawn, useRun, useStop } from './live.ts';
import { Nearest } from './Nearest.tsx';
import { PendingAction } from './PendingAction.tsx';
import { Rating } from './Rating.tsx';
import { StatusBadge } from './StatusBadge.tsx';
import { Steps } from './Steps.tsx';
import { strings } from './strings.ts';

/** How far the answer can be trusted. */
function Standing({ run }: { run: Run }): ReactNode {
  const t = useStrings(strings);
  const { status, grade, citations } = run;
  if (status !== 'answered' && !(status === 'completed' && grade)) return <StatusBadge status={status} />;
  return (
    <>
      {grade?.supported ? (
        <Badge tone="good" icon={ShieldCheck}>
          {t.checked(grade.sentences.length)}
        </Badge>
      ) : (
        <Badge tone="warn">{t.unchecked}</Badge>
      )}
      {citations.some(({ kind }) => kind === 'web') && (
        <Badge tone="warn" icon={Globe}>
          {t.fromWeb}
        </Badge>
      )}
    </>
  );
}

function withSources({ answer, citations }: Run): string {
  const sources = citations.map(
    ({ n, title, url, collection, document_id }) =>
      `[${n}] ${title} (${url ?? `${collection}/${document_id}`})`,
  );
  return [answer, '', ...sources].join('\n').trim();
}

function Actions({ run, hasStop }: { run: Run; hasStop: boolean }): ReactNode {
  const t = useStrings(strings);
  const stop = useStop(run.run_id);
  const hasEnded = run.status !== 'running' && run.status !== 'interrupted';
  if (run.status === 'running')
    return (
      hasStop && (
        <div className="row">
          <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate()}>
            {t.stop}
          </Button>
          <ErrorNotice error={stop.error} />
        </div>
      )
    );
  if (isWithdrawn(run)) return null;
  return (
    <div className="run-actions">
      <span className="row">
        <Standing run={run} />
      </span>
      <Link className="button quiet run-inspect" to={path`/runs/${run.run_id}`}>
        <Workflow />
        <span>{t.inspect}</span>
      </Link>
      {run.answer && <CopyButton text={withSources(run)} label={t.copy} />}
      {hasEnded && <Rating run={run} />}
    </div>
  );
}

interface RunViewProps {
  runId: string;
  /** In place of the cited answer, for a run with an `output`. */
  renderOutput?: (run: Run) => ReactNode;
  /** False where the page has a stop button of its own. */
  hasStop?: boolean;
}

/** A run from its first step to its end, with all that its owner can do about it. */
export function RunView({ runId, renderOutput, hasStop = true }: RunViewProps): ReactNode {
  const t = useStrings(strings);
  const [showsSteps, setShowsSteps] = useState<boolean>();
  const live = useRun(runId, { steps: showsSteps === true });
  return (
    <Loaded query={live}>
      {({ run, steps }) => {
        const isRunning = run.status === 'running';
        const isOpen = showsSteps ?? (isRunning && run.answer === '');
        const output = run.output != null && renderOutput?.(run);
        return (
          <div className="run stack">
            {!isWithdrawn(run) && (
              <Steps run={run} steps={steps} isOpen={isOpen} onToggle={() => setShowsSteps(!isOpen)} />
            )}
            {output || (run.answer && <Cited text={run.answer} citations={run.citations} />)}
            {run.status === 'abstained' && run.agent === 'answer' && !isWithdrawn(run) && (
              <Nearest run={run} />
            )}
            {run.pending && <PendingAction key={run.pending.id} runId={runId} pending={run.pending} />}
            <Degraded degraded={run.degraded} />
            <ErrorNotice error={run.error && new ApiError(run.error)} />
            {isRunning &&
              (isPassing(live.error) ? (
                <Notice tone="warn">{t.reconnecting}</Notice>
              ) : (
                <ErrorNotice error={live.error} />
              ))}
            <Actions run={run} hasStop={hasStop} />
            <span className="visually-hidden" role="status">
              {wordsFor(t.statuses, run.status)}
            </span>
          </div>
        );
      }}
    </Loaded>
  );
}
