import { hasCode, toolSecrets, type ConfigFile, type Degradation } from '@shirabe/contracts';
import { Guard } from './guard.ts';
import { McpServer } from './mcp.ts';
import type { Tool } from './tool.ts';
import { webSearch, type WebSearch } from './web-search.ts';
import { webhook } from './webhook.ts';

/** The outside tools of one replica. */
export interface Toolbox {
  webSearch: WebSearch | undefined;
  /** An MCP server's name stands for all its tools. `degrade` hears of what can't be had. */
  named(names: string[], degrade?: (missing: Degradation) => void, signal?: AbortSignal): Promise<Tool[]>;
  close(): Promise<void>;
}

/** Fails at once if a secret's variable is not set, but connects to nothing. */
export function openToolbox({ tools: settings }: Pick<ConfigFile, 'tools'>): Toolbox {
  const guard = new Guard(settings.timeout_seconds, toolSecrets(settings, process.env));
  const search = settings.web_search && webSearch(settings.web_search, guard);
  const fixed: Tool[] = [
    ...(search ? [search] : []),
    ...Object.entries(settings.webhooks).map(([name, hook]) => webhook(name, hook, guard)),
  ];
  const servers = Object.entries(settings.mcp).map(([name, server]) => new McpServer(name, server, guard));

  async function named(
    names: string[],
    degrade?: (missing: Degradation) => void,
    signal?: AbortSignal,
  ): Promise<Tool[]> {
    const served = servers.map(async (server) => {
      const component = `mcp.${server.name}`;
      const wantsAll = names.includes(server.name);
      const wanted = names.filter((name) => name.startsWith(`${server.name}.`));
      if (!wantsAll && wanted.length === 0) return [];
      try {
        const tools = await server.tools(signal);
        const missing = wanted.filter((name) => !tools.some((tool) => tool.name === name));
        if (missing.length > 0) {
          const detail = `There is no tool ${missing.join(' or ')}. Check the name against the server's tools.`;
          degrade?.({ component, code: 'not_found', detail });
        }
        return tools.filter(({ name }) => wantsAll || wanted.includes(name));
      } catch (error) {
        if (!hasCode(error, 'tool_failed')) throw error;
        degrade?.({ component, code: 'unavailable', detail: error.message });
        return [];
      }
    });
    return [...fixed.filter(({ name }) => names.includes(name)), ...(await Promise.all(served)).flat()];
  }

  return {
    webSearch: search,
    named,
    async close() {
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}
