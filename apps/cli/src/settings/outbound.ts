import type { Settings } from '@shirabe/contracts';

const tracingSwitches = [
  'LANGSMITH_TRACING',
  'LANGSMITH_TRACING_V2',
  'LANGCHAIN_TRACING',
  'LANGCHAIN_TRACING_V2',
];

/** An address as it may be shown: without credentials or a query. */
export function publicAddress(url: string): string {
  const parsed = URL.parse(url);
  return parsed
    ? `${parsed.protocol}//${parsed.host}${parsed.pathname.replace(/\/$/, '')}`
    : url.replace(/^.*@/, '');
}

/** Everywhere that questions or documents are sent, outside the deployment. */
export function outbound(
  { chat, embedding, embedding_models }: Settings,
  env: NodeJS.ProcessEnv = process.env,
): string[] {
  // LangGraph reads these itself.
  const isTraced = tracingSwitches.some((name) => env[name] === 'true');
  const tracer = env.LANGSMITH_ENDPOINT ?? env.LANGCHAIN_ENDPOINT ?? 'https://api.smith.langchain.com';
  return [
    ...(chat.model ? [`the chat model ${chat.model} at ${publicAddress(chat.base_url)}`] : []),
    ...[embedding, ...Object.values(embedding_models)].flatMap(({ model, base_url }) =>
      base_url ? `the embedding model ${model} at ${publicAddress(base_url)}` : [],
    ),
    ...(isTraced ? [`LangSmith at ${publicAddress(tracer)}`] : []),
  ];
}
