import type { Citation, Run, StepEvent } from '@shirabe/contracts';
import { queryOptions, useMutation, useQuery, type UseMutationResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api, isPassing, path } from '../api/client.ts';
import { queryClient, refresh } from '../api/queries.ts';
import { runEvents } from './events.ts';

/** What a run's stream has brought so far. */
interface Progress {
  after: number;
  steps: StepEvent[];
  answer: string;
  citations: Citation[];
  isWhole: boolean;
}

const NOTHING: Progress = { after: 0, steps: [], answer: '', citations: [], isWhole: false };
const FRESH_MS = 5000;

function runQuery(id: string) {
  const route = path`/v1/runs/${id}`;
  return queryOptions({
    queryKey: [route],
    queryFn: ({ signal }) => api.get<Run>(route, {}, signal),
    staleTime: FRESH_MS,
  });
}

/** Puts a run in the cache, unless it is there. */
export function loadRun(id: string): Promise<Run> {
  return queryClient.query({ ...runQuery(id), staleTime: Infinity });
}

/** Shows a run as a reply gave it, in every view that has it. */
export async function showRun(run: Run): Promise<void> {
  const { queryKey } = runQuery(run.run_id);
  // A read that is under way may be older.
  await queryClient.cancelQueries({ queryKey });
  const before = queryClient.getQueryData(queryKey);
  queryClient.setQueryData(queryKey, run);
  if (before?.status !== run.status) void refresh('/v1/threads');
}

/** Goes on from what is cached, so a retry asks only for what it lacks. */
async function follow(id: string, signal: AbortSignal): Promise<Progress> {
  let progress = queryClient.getQueryData<Progress>(['progress', id]) ?? NOTHING;
  for await (const { id: after, event, data } of runEvents(id, progress.after, signal)) {
    if (event === 'run') {
      await showRun(data);
      break;
    }
    progress = { ...progress, after, isWhole: false };
    if (event === 'step') progress.steps = [...progress.steps, data];
    if (event === 'text') {
      progress.answer += data.text;
      progress.citations = [...progress.citations, ...data.citations];
    }
    queryClient.setQueryData(['progress', id], progress);
  }
  return { ...progress, isWhole: true };
}

export interface LiveRun {
  data: { run: Run; steps: StepEvent[] } | undefined;
  error: Error | null;
  refetch: () => unknown;
}

export function isWithdrawn({ degraded }: Run): boolean {
  return degraded.some(({ code }) => code === 'withdrawn');
}

/** A run, which grows while it goes on. The steps of one that has ended cost a request, which `steps: false` saves. */
export function useRun(id: string, { steps = true } = {}): LiveRun {
  const { data: run, error, refetch } = useQuery(runQuery(id));
  const isRunning = run?.status === 'running';
  const stream = useQuery({
    queryKey: ['progress', id],
    queryFn: ({ signal }) => follow(id, signal),
    enabled: isRunning || (steps && run !== undefined),
    staleTime: ({ state }) => (state.data?.isWhole ? Infinity : 0),
    retry: (_, failure) => isPassing(failure),
    retryDelay: (failures) => Math.min(250 * 2 ** failures, 3000),
  });
  const { data: progress = NOTHING, refetch: rejoin } = stream;
  const wasResumed = isRunning && stream.isSuccess && !stream.isFetching;
  useEffect(() => {
    if (wasResumed) void rejoin({ cancelRefetch: false });
  }, [wasResumed, rejoin]);

  const { answer, citations } = progress;
  const isAhead = isRunning && answer.length > run.answer.length;
  return {
    data: run && {
      run: isAhead ? { ...run, answer, citations } : run,
      steps: isWithdrawn(run) ? [] : progress.steps,
    },
    error: error ?? stream.error ?? (isRunning ? stream.failureReason : null),
    refetch: () => Promise.all([refetch(), rejoin()]),
  };
}

export function useStop(id: string): UseMutationResult<void, Error, void> {
  return useMutation({ mutationFn: async () => showRun(await api.post<Run>(path`/v1/runs/${id}/cancel`)) });
}
