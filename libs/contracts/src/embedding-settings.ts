import { z } from 'zod';

export const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' });

export const Languages = z.array(z.enum(['en', 'ja']));

/** What any model that Shirabe runs itself is found and read by. */
export const LocalModelSettings = z.strictObject({
  model: z.string().min(1).default('none').describe('A name on the model hub, a folder, or `none`.'),
  dtype: z.enum(['q8', 'fp32', 'fp16', 'int8', 'uint8']).default('q8').describe('Picks the ONNX file.'),
  window: z.int().min(32).max(8192).default(256).describe('The tokens that the model reads at once.'),
  mirror: httpUrl.default('https://huggingface.co').describe('Where the model is downloaded from.'),
});
export type LocalModelSettings = z.infer<typeof LocalModelSettings>;

const SERVER_ONLY = ['api_key', 'api_key_env', 'dimensions', 'timeout_seconds'] as const;

export const EmbeddingSettings = LocalModelSettings.extend({
  model: z
    .string()
    .min(1)
    .default('Xenova/all-MiniLM-L6-v2')
    .describe(
      "A name on the model hub, a folder, the server's name for it, or `none` for keyword search alone.",
    ),
  pooling: z
    .enum(['mean', 'cls'])
    .default('mean')
    .describe("How its tokens' vectors become one, as its model card says."),
  languages: Languages.optional().describe(
    "Left out, a local model is tried on some Japanese when it loads, and a server's is taken to read English.",
  ),
  query_prefix: z.string().default('').describe('Put before each question, for models that were trained so.'),
  passage_prefix: z.string().default('').describe('Put before each passage.'),
  base_url: httpUrl.optional().describe('With this, an OpenAI-compatible server runs the model.'),
  api_key: z.string().optional().describe("That server's key."),
  api_key_env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, not the key itself')
    .optional()
    .describe(
      "The variable that holds the key. No other is read, so a key never reaches a server it wasn't meant for.",
    ),
  dimensions: z
    .int()
    .min(1)
    .max(8192)
    .optional()
    .describe('Asks the server for shorter vectors, which only some models can give.'),
  timeout_seconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe('How long the server may take over one batch of passages. Left out, 60.'),
}).superRefine((settings, context) => {
  const refuse = (field: string, message: string): void => {
    context.addIssue({ code: 'custom', path: [field], message });
  };
  for (const field of SERVER_ONLY) {
    if (settings[field] !== undefined && !settings.base_url)
      refuse(field, 'applies only to a server; set base_url too, or remove it');
  }
  if (settings.api_key && settings.api_key_env) refuse('api_key_env', 'set this or api_key, not both');
});
export type EmbeddingSettings = z.infer<typeof EmbeddingSettings>;
