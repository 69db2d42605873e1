import { z } from 'zod';
import { accessSettings } from './access-settings.ts';
import { agentSettings, checkAgentSettings } from './agent-settings.ts';
import { clientSettings } from './client-settings.ts';
import { EmbeddingSettings, httpUrl } from './embedding-settings.ts';
import { modelSettings } from './model-settings.ts';
import { threadSettings } from './thread-settings.ts';
import { Tuning } from './tuning.ts';

const seconds = z.number().positive().max(86_400);

export const ChatSettings = z.strictObject({
  model: z.string().min(1).optional(),
  base_url: httpUrl.default('https://api.openai.com/v1'),
  api_key: z.string().optional(),
  /** How long the model may stay silent, before its first token or between two. */
  timeout_seconds: seconds.default(30),
  max_input_tokens: z.int().min(500).default(3000),
  max_output_tokens: z.int().min(16).default(700),
  /** Left out by default, because some models refuse it. */
  temperature: z.number().min(0).max(2).optional(),
});
export type ChatSettings = z.infer<typeof ChatSettings>;

/** The name of the model under `embedding`. */
export const DEFAULT_EMBEDDING = 'default';

/** The YAML file that SHIRABE_CONFIG names. */
export const ConfigFile = z
  .strictObject({
    embedding: EmbeddingSettings.prefault({}),
    /** Further models, which a collection chooses by name. */
    embedding_models: z
      .record(z.string(), EmbeddingSettings)
      .refine(
        (models) => !Object.hasOwn(models, DEFAULT_EMBEDDING),
        `"${DEFAULT_EMBEDDING}" is the name of the model under embedding. Choose another`,
      )
      .default({}),
    chat: ChatSettings.prefault({}),
    answer: z
      .strictObject({
        deadline_seconds: seconds.default(120),
        /** Lets the chat model answer from its own knowledge, marked `direct`, when the documents don't tell. */
        general_knowledge: z.boolean().default(false),
      })
      .prefault({}),
    overload: z
      .strictObject({
        requests: z.int().min(1).default(512),
        upload_megabytes: z.int().min(1).default(256),
        running_runs: z.int().min(1).default(128),
        waiting_runs: z.int().min(1).default(256),
      })
      .prefault({}),
    ...modelSettings,
    ...accessSettings,
    ...clientSettings,
    ...threadSettings,
    ...agentSettings,
    tuning: Tuning.prefault({}),
  })
  .superRefine(checkAgentSettings);
export type ConfigFile = z.infer<typeof ConfigFile>;

/** The config file and the environment together. */
export interface Settings extends ConfigFile {
  home: string;
  cache: string;
  host: string;
  port: number;
  adminKey?: string;
  natsUrl?: string;
  natsSecurity?: {
    user?: string;
    password?: string;
    token?: string;
    credsFile?: string;
    caFile?: string;
    certFile?: string;
    keyFile?: string;
  };
  databaseUrl?: string;
  qdrant?: { url: string; key?: string };
  chroma?: { url: string; key?: string; tenant?: string; database?: string };
}
