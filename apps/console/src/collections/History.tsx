import type { Job } from '@shirabe/contracts';
import { useMutation } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, path } from '../api/client.ts';
import { refresh } from '../api/queries.ts';
import { useFormat } from '../i18n/format.ts';
import { useStrings, wordsFor } from '../i18n/strings.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { ErrorNotice } from '../ui/states.tsx';
import { FileNotes } from './FileNotes.tsx';
import { strings } from './strings.ts';

function PastJob({ job }: { job: Job }): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const retry = useMutation({
    mutationFn: () => api.post<Job>(path`/v1/jobs/${job.id}/retry`),
    onSuccess: () => refresh('/v1/jobs'),
  });
  const { status, failures } = job;
  const isCutShort = status === 'failed' || status === 'cancelled';
  return (
    <li className="stack tight">
      <div className="row between">
        <div className="row">
          <strong>{format.dateTime(job.created_at)}</strong>
          <small>
            {wordsFor(t.jobKinds, job.kind)} · {t.progress(job.completed, job.total)}
          </small>
        </div>
        {status === 'done' && failures.length > 0 ? (
          <Badge tone="bad">{t.failed(failures.length)}</Badge>
        ) : (
          <Badge tone={status === 'done' ? 'good' : isCutShort ? 'warn' : 'info'}>
            {wordsFor(t.jobStatuses, status)}
          </Badge>
        )}
      </div>
      {job.error && <Notice tone="warn">{job.error.detail}</Notice>}
      <FileNotes notes={failures} tone="bad" />
      <FileNotes notes={job.warnings} tone="warn" />
      <ErrorNotice error={retry.error} />
      {isCutShort && (
        <div>
          <Button icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate()}>
            {t.retry}
          </Button>
        </div>
      )}
    </li>
  );
}

export function History({ jobs, onClose }: { jobs: Job[]; onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  return (
    <Dialog title={t.history} place="end" onClose={onClose}>
      <ul className="plain-list job-history" tabIndex={0} aria-label={t.history}>
        {jobs.map((job) => (
          <PastJob key={job.id} job={job} />
        ))}
      </ul>
    </Dialog>
  );
}
