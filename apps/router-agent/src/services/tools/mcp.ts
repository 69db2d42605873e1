import type { CallToolResult, Client, Tool as ListedTool, Transport } from '@modelcontextprotocol/client';
import { messageOf, type McpServerSettings } from '@shirabe/contracts';
import { z } from 'zod';
import { Refused, type Guard } from './guard.ts';
import { boundedFetch, endpointOf, REPLY_BYTES, type Endpoint } from './http.ts';
import { revealEach } from './secrets.ts';
import type { Tool } from './tool.ts';

const DESCRIPTION_CHARACTERS = 500;

/** What the client throws when the server itself sent an error. */
const ErrorReply = z.object({ name: z.literal('ProtocolError') });

type Target = Endpoint | { command: string; args: string[]; env: Record<string, string> };

/* eslint-disable no-restricted-syntax -- Loading the client would slow every command, and few deployments need it. */
async function clientFor(target: Target): Promise<{ client: Client; transport: Transport }> {
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  return {
    client: new Client(
      { name: 'shirabe', version: '1' },
      { versionNegotiation: { mode: 'url' in target ? 'auto' : 'legacy' } },
    ),
    transport:
      'url' in target
        ? new StreamableHTTPClientTransport(target.url, {
            requestInit: { headers: target.headers },
            fetch: boundedFetch,
          })
        : // It inherits only PATH, HOME and the like. What it prints may hold its secrets.
          new StdioClientTransport({ ...target, stderr: 'ignore', maxBufferSize: REPLY_BYTES }),
  };
}
/* eslint-enable no-restricted-syntax */

function textOf({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0) return JSON.stringify(structuredContent ?? null);
  return content
    .map((part) => {
      if (part.type === 'text') return part.text;
      return part.type === 'resource' && 'text' in part.resource
        ? part.resource.text
        : `(${part.type} left out)`;
    })
    .join('\n');
}

/** Zod lacks a few of JSON Schema's keywords. A model is then still shown the schema, and the server checks the input. */
function inputOf({ inputSchema }: ListedTool): z.ZodType<Record<string, unknown>> {
  try {
    return z.fromJSONSchema(inputSchema as z.core.JSONSchema.JSONSchema) as z.ZodType<
      Record<string, unknown>
    >;
  } catch {
    return z.looseObject({}).meta({ properties: inputSchema.properties, required: inputSchema.required });
  }
}

/** An operator's MCP server. It is connected to when first needed, and again once it has been lost. */
export class McpServer {
  readonly #target: Target;
  readonly #destination: string;
  readonly #address: string;
  readonly #timeout: number;
  #client: Promise<Client> | undefined;

  constructor(
    readonly name: string,
    private readonly settings: McpServerSettings,
    private readonly guard: Guard,
  ) {
    const { url, headers, command = '', args, env } = settings;
    const section = `tools.mcp.${name}`;
    this.#target = url
      ? endpointOf({ url, headers }, section)
      : { command, args, env: revealEach(env, `${section}.env`) };
    this.#destination = 'url' in this.#target ? this.#target.url.origin : `the program ${command}`;
    this.#address = 'url' in this.#target ? this.#target.url.href : JSON.stringify([command, ...args]);
    // The guard's signal is what ends a request. This only keeps the client's own minute from doing so first.
    this.#timeout = guard.seconds * 1000 + 1000;
  }

  async tools(signal = new AbortController().signal): Promise<Tool[]> {
    const listed = await this.guard.ask(
      `The MCP server ${this.name} (${this.#destination})`,
      signal,
      async (bounded) => {
        const list = async () =>
          (await this.#connect()).listTools(undefined, { signal: bounded, timeout: this.#timeout });
        if (!this.#client) return list();
        return list().catch(async () => {
          // A server that has restarted no longer knows the session.
          signal.throwIfAborted();
          await this.close();
          bounded.throwIfAborted();
          return list();
        });
      },
    );
    return listed.tools.map((tool) => this.#toTool(tool));
  }

  async close(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    await client?.then((open) => open.close()).catch(() => undefined);
  }

  /** Runs share the connection, so no run's cancellation may end it. */
  #connect(): Promise<Client> {
    return (this.#client ??= clientFor(this.#target).then(async ({ client, transport }) => {
      try {
        await client.connect(transport, { timeout: this.guard.seconds * 1000 });
        return client;
      } catch (error) {
        this.#client = undefined;
        await transport.close();
        throw error;
      }
    }));
  }

  #toTool(listed: ListedTool): Tool<Record<string, unknown>, string> {
    const { approved } = this.settings;
    const name = `${this.name}.${listed.name}`;
    return {
      name,
      description: this.guard.text(listed.description ?? listed.name, DESCRIPTION_CHARACTERS),
      input: inputOf(listed),
      destination: this.#destination,
      address: this.#address,
      // A server's own hints, such as readOnlyHint, are not the operator's word.
      approved: Array.isArray(approved) ? approved.includes(listed.name) : approved,
      repeatable: false,
      run: (input, { signal }) =>
        this.guard.act(`The tool ${name}`, signal, async (bounded) => {
          const client = await this.#connect();
          const result = await client
            .callTool({ name: listed.name, arguments: input }, { signal: bounded, timeout: this.#timeout })
            .catch((error: unknown) => {
              throw ErrorReply.safeParse(error).success ? new Refused(messageOf(error)) : error;
            });
          if (result.isError) throw new Refused(textOf(result));
          return this.guard.text(textOf(result));
        }),
    };
  }
}
