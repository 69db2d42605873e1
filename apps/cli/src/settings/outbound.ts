import { revealSecret, type Secret, type Settings, type ToolSettings } from '@shirabe/contracts';
import { langSmithDestinations, otelDestinations } from '@shirabe/telemetry/destinations';

/** An address as it may be shown: without credentials or a query. */
export function publicAddress(url: string): string {
  const parsed = URL.parse(url);
  return parsed
    ? `${parsed.protocol}//${parsed.host}${parsed.pathname.replace(/\/$/, '')}`
    : url.replace(/^.*@/, '');
}

function tracers(env?: NodeJS.ProcessEnv): string[] {
  const holding = (withText: boolean) => `(traces ${withText ? 'with' : 'without'} text)`;
  const otel = otelDestinations(env);
  const places = otel.exporters.map(
    ({ url }) =>
      `OpenTelemetry ${url ? `at ${publicAddress(url)}` : 'on standard output'} ${holding(otel.withText)}`,
  );
  const smith = langSmithDestinations(env);
  if (!smith) return places;
  const main = smith.url
    ? publicAddress(smith.url)
    : "https://api.smith.langchain.com, or its profile's address";
  const addresses = [main, ...smith.replicas.map(publicAddress)];
  return [...places, ...addresses.map((address) => `LangSmith at ${address} ${holding(smith.withText)}`)];
}

/** Only the host is shown, as the path of a webhook is often its key. */
function outsideTools({ web_search, webhooks, mcp }: ToolSettings, env = process.env): string[] {
  const at = (url: Secret) =>
    `at ${URL.parse(revealSecret(url, env) ?? '')?.origin ?? 'an address from the environment'}`;
  const when = (approved: boolean | string[]) =>
    Array.isArray(approved) && approved.length > 0
      ? `(on approval, but for ${approved.join(', ')})`
      : `(${approved === true ? 'approved in advance' : 'on approval'})`;
  return [
    ...(web_search
      ? [`the web search ${web_search.provider} ${at(web_search.url)} ${when(web_search.approved)}`]
      : []),
    ...Object.entries(webhooks).map(
      ([name, { url, approved }]) => `the webhook ${name} ${at(url)} ${when(approved)}`,
    ),
    ...Object.entries(mcp).map(
      ([name, { url, command = '', approved }]) =>
        `the MCP server ${name} ${url ? at(url) : `run as ${command}`} ${when(approved)}`,
    ),
  ];
}

/** Everywhere that questions, documents or traces are sent, outside the deployment. */
export function outbound(
  { chat, embedding, embedding_models, tools }: Settings,
  env?: NodeJS.ProcessEnv,
): string[] {
  return [
    ...(chat.model ? [`the chat model ${chat.model} at ${publicAddress(chat.base_url)}`] : []),
    ...[embedding, ...Object.values(embedding_models)].flatMap(({ model, base_url }) =>
      base_url ? `the embedding model ${model} at ${publicAddress(base_url)}` : [],
    ),
    ...outsideTools(tools, env),
    ...tracers(env),
  ];
}
