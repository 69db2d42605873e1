import { withClient } from '../client/client.ts';
import type { Register } from './command.ts';

export const mcp: Register = (program, { settings, signal }) => {
  program
    .command('mcp')
    .description('serve MCP over stdio, from the data folder or from SHIRABE_URL')
    .action(async () => {
      const { relayOverStdio } = await import('../mcp/relay.ts');
      await withClient(settings(), signal, relayOverStdio);
    });
};
