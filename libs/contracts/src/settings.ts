import { z } from 'zod';
import { Tuning } from './tuning.ts';

const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' });
const seconds = z.number().positive().max(86_400);

export const EmbeddingSettings = z.strictObject({
  /** A name on the model hub, a folder, or `none` for keyword search alone. */
  model: z.string().min(1).default('Xenova/all-MiniLM-L6-v2'),
  dtype: z.enum(['q8', 'fp32', 'fp16', 'int8', 'uint8']).default('q8'),
  pooling: z.enum(['mean', 'cls']).default('mean'),
  /** The tokens that the model was trained to read at once. */
  window: z.int().min(32).max(8192).default(256),
  languages: z.array(z.enum(['en', 'ja'])).default(['en']),
  query_prefix: z.string().default(''),
  passage_prefix: z.string().default(''),
  mirror: httpUrl.default('https://huggingface.co'),
});
export type EmbeddingSettings = z.infer<typeof EmbeddingSettings>;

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

/** The YAML file that SHIRABE_CONFIG names. */
export const ConfigFile = z.strictObject({
  embedding: EmbeddingSettings.prefault({}),
  chat: ChatSettings.prefault({}),
  answer: z
    .strictObject({
      deadline_seconds: seconds.default(120),
      /** Lets the chat model answer from its own knowledge, marked `direct`, when the documents don't tell. */
      general_knowledge: z.boolean().default(false),
    })
    .prefault({}),
  tuning: Tuning.prefault({}),
});
export type ConfigFile = z.infer<typeof ConfigFile>;

/** The config file and the environment together. */
export interface Settings extends ConfigFile {
  home: string;
  cache: string;
  host: string;
  port: number;
  adminKey?: string;
  natsUrl?: string;
}
