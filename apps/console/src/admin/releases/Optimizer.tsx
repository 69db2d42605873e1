import type { Job, JobAccepted, NewOptimization, Optimization } from '@shirabe/contracts';
import { useEffect, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { api, path } from '../../api/client.ts';
import { refresh, useGet } from '../../api/queries.ts';
import { isActive } from '../../collections/jobs.ts';
import { useStrings, wordsFor } from '../../i18n/strings.ts';
import { FormDialog } from '../../ui/Dialog.tsx';
import { Field, textIn } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { ErrorNotice } from '../../ui/states.tsx';
import { strings } from './strings.ts';

interface Optimizer {
  job?: Job;
  result?: Optimization;
  error: Error | null;
  isGoing: boolean;
  follow: (jobId: string) => void;
}

/** The job is named in the address, so a reload goes on following it. */
export function useOptimizer(): Optimizer {
  const [params, setParams] = useSearchParams();
  const id = params.get('job') ?? '';
  const job = useGet<Job>(path`/v1/jobs/${id}`, {
    enabled: id !== '',
    refetchInterval: ({ state }) => (isActive(state.data) ? 1000 : false),
  });
  const isDone = job.data?.status === 'done';
  const result = useGet<Optimization>(path`/v1/optimizations/${id}`, { enabled: isDone });
  useEffect(() => {
    if (isDone) void refresh('/v1/releases');
  }, [isDone, id]);
  return {
    job: job.data,
    result: result.data,
    error: job.error ?? result.error,
    isGoing: isActive(job.data),
    follow: (jobId) => setParams({ job: jobId }, { replace: true }),
  };
}

export function OptimizerProgress({ job, result, error, isGoing }: Optimizer): ReactNode {
  const t = useStrings(strings);
  if (error) return <ErrorNotice error={error} />;
  if (!job) return null;
  const outcome = result?.outcome;
  return (
    <div role="status">
      {isGoing && <Notice title={t.optimizing}>{job.error?.detail ?? t.optimizingAbout}</Notice>}
      {!isGoing && job.status !== 'done' && (
        <Notice tone="warn" title={t.stopped}>
          {job.error?.detail}
        </Notice>
      )}
      {outcome && (
        <Notice
          tone={outcome === 'passed' || outcome === 'activated' ? 'good' : 'neutral'}
          title={wordsFor(t.outcomes, outcome)}
        >
          {/* A release's own card gives its verdict, and stays true once it is activated. */}
          {!result.release_id && result.detail}
        </Notice>
      )}
    </div>
  );
}

export function OptimizerDialog({
  onStarted,
  onClose,
}: {
  onStarted: (jobId: string) => void;
  onClose: () => void;
}): ReactNode {
  const t = useStrings(strings);
  const start = async (form: FormData): Promise<void> => {
    const calls = textIn(form, 'model_calls');
    const { job_id } = await api.post<JobAccepted>('/v1/optimizations', {
      activate: form.has('activate'),
      model_calls: calls === '' ? undefined : Number(calls),
    } satisfies NewOptimization);
    onStarted(job_id);
  };
  return (
    <FormDialog title={t.optimize} action={t.start} onSubmit={start} onClose={onClose}>
      <p>{t.optimizeAbout}</p>
      <div className="choices">
        <label>
          <input type="checkbox" name="activate" />
          {t.activateIfPassed}
        </label>
      </div>
      <Field label={t.modelCalls} hint={t.modelCallsHint}>
        <input type="number" name="model_calls" min={0} max={100_000} />
      </Field>
    </FormDialog>
  );
}
