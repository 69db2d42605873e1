// Reads the tracers' variables without loading either SDK, so that any command can say where traces go.

type Environment = Record<string, string | undefined>;

/** Starting the tracers changes some variables. */
export const startingEnvironment: Environment = { ...process.env };

export const LANGSMITH_SWITCHES = [
  'LANGSMITH_TRACING',
  'LANGSMITH_TRACING_V2',
  'LANGCHAIN_TRACING',
  'LANGCHAIN_TRACING_V2',
];

export interface OtelDestinations {
  /** Only `console` has no address. */
  exporters: { name: string; url?: string }[];
  /** Whether spans hold questions, answers and passages. */
  withText: boolean;
  /** Why an exporter that was asked for is off. */
  problems: string[];
}

const endpointVariables = new Map([
  ['otlp', ['OTEL_EXPORTER_OTLP_TRACES_ENDPOINT', 'OTEL_EXPORTER_OTLP_ENDPOINT']],
  ['zipkin', ['OTEL_EXPORTER_ZIPKIN_ENDPOINT']],
]);

/** Given no address, or one that it can't read, the SDK would send to localhost. Such an exporter stays off. */
export function otelDestinations(env: Environment = startingEnvironment): OtelDestinations {
  const read = (name: string): string | undefined => env[name]?.trim() || undefined;
  const capture = read('OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT') ?? '';
  const found: OtelDestinations = {
    exporters: [],
    withText: /^(true|span_only|span_and_event)$/i.test(capture),
    problems: [],
  };
  const asked = read('OTEL_TRACES_EXPORTER')?.match(/[^\s,]+/g) ?? undefined;
  if (read('OTEL_SDK_DISABLED')?.toLowerCase() === 'true' || asked?.includes('none')) return found;

  const protocol = read('OTEL_EXPORTER_OTLP_TRACES_PROTOCOL') ?? read('OTEL_EXPORTER_OTLP_PROTOCOL');
  for (const name of new Set(asked ?? ['otlp'])) {
    const variables = endpointVariables.get(name);
    const variable = variables?.find(read);
    const given = variable && read(variable);
    // gRPC takes a bare host and port.
    const url =
      name === 'otlp' && protocol === 'grpc' && given?.includes('://') === false ? `https://${given}` : given;
    if (name === 'console') found.exporters.push({ name });
    else if (!variables)
      found.problems.push(`OTEL_TRACES_EXPORTER must be otlp, zipkin, console or none, not "${name}".`);
    else if (url && /^https?:\/\//.test(url) && URL.canParse(url)) found.exporters.push({ name, url });
    else if (variable) found.problems.push(`${variable} must be a URL that starts with http:// or https://.`);
    else if (asked)
      found.problems.push(`The exporter ${name} needs an address: set ${variables.join(' or ')}.`);
  }
  return found;
}

export interface LangSmithDestinations {
  /** Unset, the client goes by the user's LangSmith profile, and then to LangSmith's own cloud. */
  url?: string;
  /** From LANGSMITH_RUNS_ENDPOINTS, which has two JSON forms. */
  replicas: string[];
  withText: boolean;
}

export function langSmithDestinations(
  env: Environment = startingEnvironment,
): LangSmithDestinations | undefined {
  if (!LANGSMITH_SWITCHES.some((name) => env[name] === 'true')) return undefined;
  const read = (name: string): string | undefined =>
    env[`LANGSMITH_${name}`] || env[`LANGCHAIN_${name}`] || undefined;
  return {
    url: read('ENDPOINT'),
    replicas: env.LANGSMITH_RUNS_ENDPOINTS?.match(/https?:\/\/[^"]+/g) ?? [],
    withText: read('HIDE_INPUTS') !== 'true' || read('HIDE_OUTPUTS') !== 'true',
  };
}

/** The credentials among the tracers' variables. */
export function tracerSecrets(env: Environment = startingEnvironment): (string | undefined)[] {
  const headers = [env.OTEL_EXPORTER_OTLP_HEADERS, env.OTEL_EXPORTER_OTLP_TRACES_HEADERS].join(',');
  const values = headers.split(',').map((pair) => pair.slice(pair.indexOf('=') + 1).trim());
  // The word before a space, as in "Bearer KEY", may be left out of whatever repeats the key.
  const keys = values.map((value) => value.split(/ |%20/).at(-1));
  return [env.LANGSMITH_API_KEY, env.LANGCHAIN_API_KEY, ...keys];
}
