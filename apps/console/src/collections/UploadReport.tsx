import type { Job } from '@shirabe/contracts';
import { useMutation } from '@tanstack/react-query';
import { sumBy } from 'es-toolkit';
import { CircleCheck, LoaderCircle, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, path } from '../api/client.ts';
import { refresh } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { useMe } from '../session/me.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { ErrorNotice } from '../ui/states.tsx';
import { FileNotes } from './FileNotes.tsx';
import { isActive } from './jobs.ts';
import { strings } from './strings.ts';
import { dismissUpload, useUpload } from './upload.ts';

/** This tab's upload together with any other that is still going, such as one from before a reload. */
export function UploadReport({ collection, jobs: all }: { collection: string; jobs: Job[] }): ReactNode {
  const t = useStrings(strings);
  const { subject } = useMe();
  const upload = useUpload(subject, collection);
  const jobs = all.filter((job) => isActive(job) || upload?.jobIds.includes(job.id));
  const stop = useMutation({
    mutationFn: () =>
      Promise.all(jobs.filter(isActive).map(({ id }) => api.post(path`/v1/jobs/${id}/cancel`))),
    onSettled: () => refresh('/v1/jobs'),
  });
  if (!upload && jobs.length === 0) return null;

  const { sending = 0, waiting = 0, unsent = 0, leftOut = [], error = null } = upload ?? {};
  const isGoing = sending > 0 || jobs.some(isActive);
  const failures = [...(upload?.failures ?? []), ...jobs.flatMap((job) => job.failures)];
  const completed = sumBy(jobs, (job) => job.completed);
  const unchanged = sumBy(jobs, (job) => job.unchanged);
  const total = sumBy(jobs, (job) => job.total) + waiting + unsent + (upload?.failures.length ?? 0);
  const handled = completed + failures.length;
  const problem = jobs.find((job) => job.error)?.error;
  const isWhole = completed === total && total > 0;
  const outcome = [
    (completed > unchanged || unchanged === 0) && t.added(completed - unchanged),
    unchanged > 0 && t.unchanged(unchanged),
    failures.length > 0 && t.failed(failures.length),
    total > handled && t.unfinished(total - handled),
  ];
  return (
    <section className="card stack tight upload-report" aria-label={t.upload}>
      <div className={`upload-head tone-${isGoing ? 'info' : isWhole ? 'good' : 'warn'}`}>
        {isGoing ? <LoaderCircle className="spin" /> : isWhole ? <CircleCheck /> : <TriangleAlert />}
        <strong role="status">
          {isGoing ? (sending ? t.sending : t.reading) : outcome.filter(Boolean).join(' · ')}
        </strong>
        {isGoing && total > 0 && <small>{t.progress(handled, total)}</small>}
        {isGoing && !sending && (
          <Button variant="quiet" busy={stop.isPending} onClick={() => stop.mutate()}>
            {t.stop}
          </Button>
        )}
        {!isGoing && (
          <IconButton icon={X} label={t.dismiss} onClick={() => dismissUpload(subject, collection)} />
        )}
      </div>
      {isGoing && <progress aria-label={t.upload} value={handled} max={total || 1} />}
      <ErrorNotice error={error ?? stop.error} />
      {unsent > 0 && <small>{t.sendAgain}</small>}
      {problem && <Notice tone="warn">{problem.detail}</Notice>}
      <FileNotes notes={failures} tone="bad" />
      {failures.some(({ code }) => code === 'unknown_encoding') && <Notice>{t.setEncoding}</Notice>}
      <FileNotes notes={jobs.flatMap((job) => job.warnings)} tone="warn" />
      {leftOut.length > 0 && (
        <details open={total === 0 && !isGoing}>
          <summary>{t.leftOut(leftOut.length)}</summary>
          <FileNotes
            notes={leftOut.map(({ path: id, reason }) => ({ id, code: reason, detail: '' }))}
            tone="neutral"
          />
        </details>
      )}
    </section>
  );
}
