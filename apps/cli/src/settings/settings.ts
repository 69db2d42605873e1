import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import {
  ConfigFile,
  describeIssues,
  httpUrl,
  messageOf,
  ShirabeError,
  type LocalModelSettings,
  type Settings,
} from '@shirabe/contracts';
import envPaths from 'env-paths';
import { parse as parseYaml } from 'yaml';
import type { z } from 'zod';
import { Environment } from './environment.ts';

export interface CliSettings extends Settings {
  log?: Environment['SHIRABE_LOG'];
  /** A gateway to call instead of the data folder's. */
  url?: string;
  key?: string;
}

function check<Value>(schema: z.ZodType<Value>, value: unknown, subject: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new ShirabeError('invalid_settings', `${subject}${describeIssues(result.error.issues)}`);
}

/** A tilde in a settings file or a quoted variable never met a shell. */
function pathFrom(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=\/|$)/, homedir()));
}

function readConfig(path: string): unknown {
  try {
    return parseYaml(readFileSync(path, 'utf8')) ?? {};
  } catch (cause) {
    throw new ShirabeError(
      'invalid_settings',
      `SHIRABE_CONFIG (${path}) can't be read: ${messageOf(cause)}`,
      { cause },
    );
  }
}

function serversIn(env: Environment): Partial<Settings> {
  const file = (path?: string) => path && pathFrom('.', path);
  const { SHIRABE_QDRANT_URL: qdrant, SHIRABE_CHROMA_URL: chroma } = env;
  return {
    natsUrl: env.SHIRABE_NATS_URL,
    natsSecurity: {
      user: env.SHIRABE_NATS_USER,
      password: env.SHIRABE_NATS_PASSWORD,
      token: env.SHIRABE_NATS_TOKEN,
      credsFile: file(env.SHIRABE_NATS_CREDS),
      caFile: file(env.SHIRABE_NATS_CA),
      certFile: file(env.SHIRABE_NATS_CERT),
      keyFile: file(env.SHIRABE_NATS_KEY),
    },
    databaseUrl: env.SHIRABE_DATABASE_URL,
    qdrant: qdrant ? { url: qdrant, key: env.SHIRABE_QDRANT_KEY } : undefined,
    chroma: chroma
      ? {
          url: chroma,
          key: env.SHIRABE_CHROMA_KEY,
          tenant: env.SHIRABE_CHROMA_TENANT,
          database: env.SHIRABE_CHROMA_DATABASE,
        }
      : undefined,
  };
}

/** The environment over the config file over the defaults. A variable that is set but empty counts as unset. */
export function loadSettings(variables: NodeJS.ProcessEnv = process.env): CliSettings {
  const given = Object.entries(variables).flatMap(([name, value]) =>
    value?.trim() ? [[name, value.trim()]] : [],
  );
  const env = check(Environment, Object.fromEntries(given), '');
  const configPath = env.SHIRABE_CONFIG && pathFrom('.', env.SHIRABE_CONFIG);
  const { chat, embedding, embedding_models, ...config } = check(
    ConfigFile,
    configPath ? readConfig(configPath) : {},
    `${configPath ?? ''}: `,
  );
  const folders = envPaths('shirabe', { suffix: '' });
  const model = env.SHIRABE_MODEL ?? chat.model;
  const located = <Model extends LocalModelSettings & { base_url?: string }>(one: Model): Model => ({
    ...one,
    model:
      configPath && !one.base_url && /^[.~]/.test(one.model)
        ? pathFrom(dirname(configPath), one.model)
        : one.model,
    mirror: check(httpUrl, env.HF_ENDPOINT ?? one.mirror, 'HF_ENDPOINT: '),
  });

  return {
    ...config,
    home: pathFrom('.', env.SHIRABE_HOME ?? folders.data),
    cache: join(pathFrom('.', env.SHIRABE_CACHE ?? folders.cache), 'models'),
    host: env.SHIRABE_HOST,
    port: env.SHIRABE_PORT,
    adminKey: env.SHIRABE_ADMIN_KEY,
    ...serversIn(env),
    log: env.SHIRABE_LOG,
    url: env.SHIRABE_URL,
    key: env.SHIRABE_KEY,
    embedding: located(embedding),
    reranking: located(config.reranking),
    entailment: located(config.entailment),
    embedding_models: Object.fromEntries(
      Object.entries(embedding_models).map(([name, one]) => [name, located(one)]),
    ),
    // OpenAI's variables are often set for other programs, so they count only once a model is named.
    chat: model
      ? {
          ...chat,
          model,
          base_url: check(httpUrl, env.OPENAI_BASE_URL ?? chat.base_url, 'OPENAI_BASE_URL: '),
          api_key: env.OPENAI_API_KEY ?? chat.api_key,
        }
      : chat,
  };
}
