import type { AgentRunRequest, Run } from '@shirabe/contracts';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { api, path } from '../api/client.ts';
import { showRun } from '../runs/live.ts';

/** Starts a run on an input, and goes to it. */
export function useStart(agent: string): UseMutationResult<Run> {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (input: unknown) =>
      api.post<Run>(path`/v1/agents/${agent}/runs`, { input, background: true } satisfies AgentRunRequest),
    async onSuccess(run) {
      await showRun(run);
      await navigate(path`/agents/${agent}/runs/${run.run_id}`);
    },
  });
}
