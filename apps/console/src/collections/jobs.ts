import { limits, type Job, type Page } from '@shirabe/contracts';
import type { UseQueryResult } from '@tanstack/react-query';
import { sumBy } from 'es-toolkit';
import { useEffect } from 'react';
import { refresh, useGet } from '../api/queries.ts';

export function isActive(job?: Job): boolean {
  return job?.status === 'queued' || job?.status === 'running';
}

/** A collection's latest jobs, followed while any is going. Its documents are read again as they get on. */
export function useJobs(collection: string): UseQueryResult<Page<Job>> {
  const jobs = useGet<Page<Job>>('/v1/jobs', {
    query: { collection, limit: limits.pageSize },
    refetchInterval: ({ state }) => (state.data?.items.some(isActive) ? 1000 : false),
  });
  const lastEnd = jobs.data?.items
    .flatMap(({ finished_at }) => finished_at ?? [])
    .sort()
    .at(-1);
  // At each doubling, so that a long job shows its first documents soon and costs few reads.
  const stage = Math.ceil(
    Math.log2(1 + sumBy(jobs.data?.items.filter(isActive) ?? [], (job) => job.completed)),
  );
  useEffect(() => {
    if (lastEnd || stage > 0) void Promise.all([refresh('/v1/collections'), refresh('/v1/search')]);
  }, [lastEnd, stage]);
  return jobs;
}
