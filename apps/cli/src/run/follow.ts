import type { AgentRunRequest, Run } from '@shirabe/contracts';
import { path, type Client } from '../client/client.ts';
import { seeThrough } from '../client/runs.ts';
import { oneLine, tell } from '../output/terminal.ts';

/** Runs an agent, with its steps on standard error and a prompt for each approval. With `json`, there are neither. */
export async function followAgent(
  client: Client,
  name: string,
  request: AgentRunRequest,
  json = false,
): Promise<Run> {
  const { run_id } = await client.begin(path`/v1/agents/${name}/runs`, request);
  if (json) return seeThrough(client, run_id, { prompt: null });
  return seeThrough(client, run_id, {
    onEvent({ event, data }) {
      if (event === 'step') tell(`· ${oneLine(data.detail, 160)}`);
    },
  });
}
