import { z } from 'zod';
import { accessSettings } from './access-settings.ts';
import { agentSettings, checkAgentSettings } from './agent-settings.ts';
import { clientSettings } from './client-settings.ts';
import { EmbeddingSettings, httpUrl } from './embedding-settings.ts';
import { LearningSettings } from './learning-settings.ts';
import { gapSettings } from './gap-settings.ts';
import { modelSettings } from './model-settings.ts';
import { threadSettings } from './thread-settings.ts';
import { Tuning } from './tuning.ts';

const seconds = z.number().positive().max(86_400);

export const ChatSettings = z.strictObject({
  model: z.string().min(1).optional().describe('Its name on the server. With none, answers are quoted.'),
  base_url: httpUrl.default('https://api.openai.com/v1').describe('An OpenAI-compatible server.'),
  api_key: z.string().optional().describe("The server's key, if it needs one."),
  timeout_seconds: seconds
    .default(30)
    .describe('How long the model may stay silent, before its first token or between two.'),
  max_input_tokens: z
    .int()
    .min(500)
    .default(3000)
    .describe("The size of a prompt. Passages that don't fit are left out."),
  max_output_tokens: z.int().min(16).default(700).describe('The size of a reply.'),
  temperature: z
    .number()
    .min(0)
    .max(2)
    .optional()
    .describe('Left out by default, because some models refuse it.'),
});
export type ChatSettings = z.infer<typeof ChatSettings>;

/** The name of the model under `embedding`. */
export const DEFAULT_EMBEDDING = 'default';

/** The YAML file that SHIRABE_CONFIG names. */
export const ConfigFile = z
  .strictObject({
    embedding: EmbeddingSettings.prefault({}).describe('The model that turns text into vectors.'),
    embedding_models: z
      .record(z.string(), EmbeddingSettings)
      .refine(
        (models) => !Object.hasOwn(models, DEFAULT_EMBEDDING),
        `"${DEFAULT_EMBEDDING}" is the name of the model under embedding. Choose another`,
      )
      .default({})
      .describe('Further models, which a collection chooses by name. Each takes the keys of `embedding`.'),
    chat: ChatSettings.prefault({}).describe('The model that writes answers and runs agents.'),
    console: z
      .strictObject({
        trace_url: z
          .string()
          .regex(/^https?:\/\//, 'must start with http:// or https://')
          .optional()
          .describe("Where a run's trace is shown, with `{trace_id}` or `{run_id}` in it."),
      })
      .prefault({})
      .describe('The web console.'),
    answer: z
      .strictObject({
        deadline_seconds: seconds
          .default(120)
          .describe('The chat model gets 70% of it, and the rest is kept for quoting.'),
        general_knowledge: z
          .boolean()
          .default(false)
          .describe(
            "Lets the chat model answer from its own knowledge, marked `direct`, when the documents don't tell.",
          ),
      })
      .prefault({})
      .describe('How a question is answered.'),
    overload: z
      .strictObject({
        requests: z.int().min(1).default(512).describe('At once in one gateway, streams included.'),
        upload_megabytes: z
          .int()
          .min(1)
          .default(256)
          .describe('At once in one gateway. A lone upload is always let in.'),
        running_runs: z.int().min(1).default(128).describe('At once in one router. The rest wait.'),
        waiting_runs: z.int().min(1).default(256).describe('In the whole deployment.'),
      })
      .prefault({})
      .describe('Past these, callers get a 503 with Retry-After.'),
    ...modelSettings,
    ...accessSettings,
    ...clientSettings,
    ...threadSettings,
    ...gapSettings,
    ...agentSettings,
    learning: LearningSettings.prefault({}).describe(
      'How feedback becomes releases. See [learning](learning.md).',
    ),
    tuning: Tuning.prefault({}).describe('Weights, thresholds and prompts.'),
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
