import { z } from 'zod';
import { DeclaredFields } from './declared-fields.ts';
import { httpUrl } from './embedding-settings.ts';

const FromVariable = z.strictObject({
  env: z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, not its value'),
  /** Such as "Bearer ". */
  prefix: z.string().default(''),
});

/** Written out, or in the environment variable that it names. No other variable is read. */
export const Secret = z.union([z.string().min(1), FromVariable], {
  error: 'must be text, or {env: VARIABLE}',
});
export type Secret = z.infer<typeof Secret>;

const Address = z.union([httpUrl, FromVariable], {
  error: 'must be an http:// or https:// address, or {env: VARIABLE}',
});

const HeaderSecrets = z.record(z.string().regex(/^[\w-]+$/), Secret).default({});

const WebSearchSettings = z
  .strictObject({
    provider: z.enum(['searxng', 'tavily']).describe('The search service.'),
    url: Address.optional().describe('Its address. Tavily needs none.'),
    api_key: Secret.optional().describe("Tavily's key."),
    results: z.int().min(1).max(20).default(5).describe('How many pages a search gives.'),
    approved: z.boolean().default(false).describe('Lets it search without asking.'),
    last_resort: z
      .boolean()
      .default(true)
      .describe("Whether a question that the documents don't answer is taken to the web."),
  })
  .superRefine(({ provider, url, api_key }, context) => {
    const refuse = (field: string, message: string): void => {
      context.addIssue({ code: 'custom', path: [field], message });
    };
    if (provider === 'searxng' && !url) refuse('url', 'give the address of your SearXNG');
    if (provider === 'searxng' && api_key) refuse('api_key', 'SearXNG takes none; put a login in its url');
    if (provider === 'tavily' && !api_key)
      refuse('api_key', 'Tavily needs one, such as {env: TAVILY_API_KEY}');
  })
  .transform(({ url = 'https://api.tavily.com', ...rest }) => ({ ...rest, url }));
export type WebSearchSettings = z.infer<typeof WebSearchSettings>;

const WebhookSettings = z.strictObject({
  description: z.string().min(1).describe('What it does. An agent chooses by this.'),
  url: Address.describe('Where its input is posted, as JSON.'),
  headers: HeaderSecrets.describe('Sent with each request.'),
  input: DeclaredFields.prefault({ text: 'What to send.' }).describe('The fields that it takes.'),
  approved: z.boolean().default(false).describe('Lets it be sent without asking.'),
});
export type WebhookSettings = z.infer<typeof WebhookSettings>;

const McpServerSettings = z
  .strictObject({
    url: Address.optional().describe('Its address, for Streamable HTTP.'),
    headers: HeaderSecrets.describe('Sent with each request.'),
    command: z.string().min(1).optional().describe('The program to run instead, for stdio.'),
    args: z.array(z.string()).default([]).describe("The program's arguments."),
    env: z.record(z.string(), Secret).default({}).describe("The program's variables."),
    approved: z
      .union([z.boolean(), z.array(z.string())])
      .default(false)
      .describe('Lets all of its tools, or those named, act without asking.'),
  })
  .refine(
    ({ url, headers, command, args, env }) =>
      url
        ? !command && args.length + Object.keys(env).length === 0
        : command && Object.keys(headers).length === 0,
    'give either url (with headers) or command (with args and env)',
  );
export type McpServerSettings = z.infer<typeof McpServerSettings>;

export const ToolSettings = z.strictObject({
  timeout_seconds: z.number().positive().max(3600).default(20).describe('How long one call may take.'),
  web_search: WebSearchSettings.optional().describe('Off unless given.'),
  webhooks: z
    .record(z.string(), WebhookSettings)
    .default({})
    .describe('Addresses that an agent may post to, by name.'),
  mcp: z
    .record(z.string(), McpServerSettings)
    .default({})
    .describe('MCP servers whose tools an agent may use, by name.'),
});
export type ToolSettings = z.infer<typeof ToolSettings>;

type Variables = Record<string, string | undefined>;

/** Undefined if its variable is unset or empty. */
export function revealSecret(secret: Secret, variables: Variables): string | undefined {
  if (typeof secret === 'string') return secret;
  const value = variables[secret.env]?.trim();
  return value ? secret.prefix + value : undefined;
}

/** Shorter values, such as "1" or "true", are settings, and hiding them would garble every text. */
const SHORTEST_SECRET = 8;

/** What no log, error or tool's reply may repeat, longest first. A webhook's path is often its only key. */
export function toolSecrets({ web_search, webhooks, mcp }: ToolSettings, variables: Variables): string[] {
  const reveal = (secret?: Secret) => (secret && revealSecret(secret, variables)) ?? [];
  const servers = [...Object.values(webhooks), ...Object.values(mcp)];
  const keys = [
    web_search?.api_key,
    ...servers.flatMap(({ headers }) => Object.values(headers)),
    ...Object.values(mcp).flatMap(({ env }) => Object.values(env)),
  ].flatMap(reveal);
  const inAddresses = [web_search, ...servers]
    .flatMap((server) => reveal(server?.url))
    .flatMap((address) => URL.parse(address) ?? [])
    .flatMap(({ password, pathname, searchParams }) => [password, pathname, ...searchParams.values()]);
  return [...keys, ...keys.map((key) => key.replace(/^\w+ /, '')), ...inAddresses]
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}
