import { print, printJson } from '../output/terminal.ts';
import { JSON_OPTION, type Register } from './command.ts';

export const graph: Register = (program, { settings }) => {
  program
    .command('graph')
    .description("print an agent's compiled graph as Mermaid")
    .argument('[agent]', 'a built-in agent, or one in SHIRABE_CONFIG; the answer graph if left out')
    .option(...JSON_OPTION)
    .action(async (agent: string | undefined, { json }: { json?: boolean }) => {
      const { drawAgentGraph, drawAnswerGraph } = await import('@shirabe/router-agent');
      const mermaid = await (agent === undefined ? drawAnswerGraph() : drawAgentGraph(settings(), agent));
      if (json) printJson({ mermaid });
      else print(mermaid.trimEnd());
    });
};
