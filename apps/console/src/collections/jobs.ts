import type { Job, Page } from '@shirabe/contracts';
import { limits } from '@shirabe/contracts';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { refresh, useGet } from '../api/queries.ts';

export function isActive({ status }: Job): boolean {
  return status === 'queued' || status === 'running';
}

/** A collection's latest jobs, followed while any is going. Its documents are read again as each ends. */
export function useJobs(collection: string): UseQueryResult<Page<Job>> {
  const jobs = useGet<Page<Job>>('/v1/jobs', {
    query: { collection, limit: limits.pageSize },
    refetchInterval: ({ state }) => (state.data?.items.some(isActive) ? 1000 : false),
  });
  const lastEnd = jobs.data?.items
    .flatMap(({ finished_at }) => finished_at ?? [])
    .sort()
    .at(-1);
  useEffect(() => {
    if (lastEnd) void Promise.all([refresh('/v1/collections'), refresh('/v1/search')]);
  }, [lastEnd]);
  return jobs;
}
