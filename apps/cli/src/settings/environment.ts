import { httpUrl } from '@shirabe/contracts';
import { z } from 'zod';

const text = z.string().optional();
const headerText = z
  .string()
  .regex(/^[ -~]+$/, 'must be ASCII, to fit in a header')
  .optional();

export const Environment = z.object({
  SHIRABE_HOME: text,
  SHIRABE_CACHE: text,
  SHIRABE_CONFIG: text,
  SHIRABE_HOST: z.string().default('127.0.0.1'),
  SHIRABE_PORT: z.coerce.number({ error: 'must be a port number' }).int().min(0).max(65_535).default(8700),
  SHIRABE_LOG: z.enum(['silent', 'error', 'warn', 'info', 'debug']).optional(),
  SHIRABE_ADMIN_KEY: headerText,
  SHIRABE_URL: httpUrl.optional(),
  SHIRABE_KEY: text,
  SHIRABE_GIT_USERNAME: text,
  SHIRABE_GIT_TOKEN: text,
  SHIRABE_MODEL: text,
  SHIRABE_NATS_URL: text,
  SHIRABE_NATS_USER: text,
  SHIRABE_NATS_PASSWORD: text,
  SHIRABE_NATS_TOKEN: text,
  SHIRABE_NATS_CREDS: text,
  SHIRABE_NATS_CA: text,
  SHIRABE_NATS_CERT: text,
  SHIRABE_NATS_KEY: text,
  SHIRABE_DATABASE_URL: z
    .string()
    .regex(
      /^postgres(ql)?:\/\//,
      'must start with postgres://, as in postgres://user:password@host:5432/shirabe',
    )
    .refine(
      (url) => URL.canParse(url.replace('@/', '@host/')),
      'is not a valid URL. Percent-encode characters such as "/" and "#" in the password',
    )
    .optional(),
  SHIRABE_QDRANT_URL: httpUrl.optional(),
  SHIRABE_QDRANT_KEY: headerText,
  SHIRABE_CHROMA_URL: httpUrl.optional(),
  SHIRABE_CHROMA_KEY: headerText,
  SHIRABE_CHROMA_TENANT: text,
  SHIRABE_CHROMA_DATABASE: text,
  OPENAI_BASE_URL: text,
  OPENAI_API_KEY: text,
  HF_ENDPOINT: text,
});
export type Environment = z.infer<typeof Environment>;
