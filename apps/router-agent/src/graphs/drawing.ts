import { ShirabeError, type ConfigFile, type RunInspection } from '@shirabe/contracts';
import { answerGraph } from './answer.ts';
import { agentGraphs } from './catalogue.ts';
import { compile, type AgentGraph } from './graph.ts';

async function draw(graph: AgentGraph): Promise<string> {
  return (await compile(graph).getGraphAsync({})).drawMermaid({ withStyles: false });
}

export async function edgesOf(graph: AgentGraph): Promise<RunInspection['edges']> {
  const { edges } = await compile(graph).getGraphAsync({});
  return edges.map(({ source, target }) => ({ from: source, to: target }));
}

export function drawAnswerGraph(): Promise<string> {
  return draw(answerGraph);
}

/** An agent's compiled graph as Mermaid. */
export function drawAgentGraph(settings: ConfigFile, name: string): Promise<string> {
  const graphs = agentGraphs(settings);
  const graph = graphs.find((one) => one.name === name);
  if (graph) return draw(graph);
  throw new ShirabeError(
    'not_found',
    `There is no agent "${name}". There are: ${graphs.map((one) => one.name).join(', ')}.`,
  );
}
