import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import {
  ChatSettings,
  ConfigFile,
  describeIssues,
  messageOf,
  ShirabeError,
  type Settings,
} from '@shirabe/contracts';
import envPaths from 'env-paths';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';

const httpUrl = ChatSettings.shape.base_url.unwrap();
const notYet = z
  .never({ error: 'this version keeps its records and vectors in SQLite only. Unset it' })
  .optional();

const Environment = z.object({
  SHIRABE_HOME: z.string().optional(),
  SHIRABE_CACHE: z.string().optional(),
  SHIRABE_CONFIG: z.string().optional(),
  SHIRABE_HOST: z.string().default('127.0.0.1'),
  SHIRABE_PORT: z.coerce.number({ error: 'must be a port number' }).int().min(0).max(65_535).default(8700),
  SHIRABE_LOG: z.enum(['silent', 'error', 'warn', 'info', 'debug']).optional(),
  SHIRABE_ADMIN_KEY: z
    .string()
    .regex(/^[ -~]+$/, 'must be ASCII, to fit in a header')
    .optional(),
  SHIRABE_URL: httpUrl.optional(),
  SHIRABE_KEY: z.string().optional(),
  SHIRABE_MODEL: z.string().optional(),
  SHIRABE_NATS_URL: z.string().optional(),
  SHIRABE_DATABASE_URL: notYet,
  SHIRABE_QDRANT_URL: notYet,
  SHIRABE_CHROMA_URL: notYet,
  OPENAI_BASE_URL: z.string().optional(),
  OPENAI_API_KEY: z.string().optional(),
  HF_ENDPOINT: z.string().optional(),
});

export interface CliSettings extends Settings {
  log?: z.infer<typeof Environment>['SHIRABE_LOG'];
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

/** The environment over the config file over the defaults. A variable that is set but empty counts as unset. */
export function loadSettings(variables: NodeJS.ProcessEnv = process.env): CliSettings {
  const given = Object.entries(variables).flatMap(([name, value]) =>
    value?.trim() ? [[name, value.trim()]] : [],
  );
  const env = check(Environment, Object.fromEntries(given), '');
  const configPath = env.SHIRABE_CONFIG && pathFrom('.', env.SHIRABE_CONFIG);
  const { chat, embedding, ...config } = check(
    ConfigFile,
    configPath ? readConfig(configPath) : {},
    `${configPath ?? ''}: `,
  );
  const folders = envPaths('shirabe', { suffix: '' });
  const model = env.SHIRABE_MODEL ?? chat.model;

  return {
    ...config,
    home: pathFrom('.', env.SHIRABE_HOME ?? folders.data),
    cache: join(pathFrom('.', env.SHIRABE_CACHE ?? folders.cache), 'models'),
    host: env.SHIRABE_HOST,
    port: env.SHIRABE_PORT,
    adminKey: env.SHIRABE_ADMIN_KEY,
    natsUrl: env.SHIRABE_NATS_URL,
    log: env.SHIRABE_LOG,
    url: env.SHIRABE_URL,
    key: env.SHIRABE_KEY,
    embedding: {
      ...embedding,
      model:
        configPath && /^[.~]/.test(embedding.model)
          ? pathFrom(dirname(configPath), embedding.model)
          : embedding.model,
      mirror: check(httpUrl, env.HF_ENDPOINT ?? embedding.mirror, 'HF_ENDPOINT: '),
    },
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
