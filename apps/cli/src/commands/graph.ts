import { print, printJson } from '../output/terminal.ts';
import { JSON_OPTION, type Register } from './command.ts';

export const graph: Register = (program) => {
  program
    .command('graph')
    .description('print the compiled answer graph as Mermaid')
    .option(...JSON_OPTION)
    .action(async ({ json }: { json?: boolean }) => {
      const mermaid = await (await import('@shirabe/router-agent')).drawAnswerGraph();
      if (json) printJson({ mermaid });
      else print(mermaid.trimEnd());
    });
};
