import { httpUrl } from '@shirabe/contracts';
import { z } from 'zod';

const text = z.string().optional();
const headerText = z
  .string()
  .regex(/^[ -~]+$/, 'must be ASCII, to fit in a header')
  .optional();

export const Environment = z.object({
  SHIRABE_HOME: text.describe(
    "The data folder. By default `~/.local/share/shirabe`, or the system's equivalent.",
  ),
  SHIRABE_CACHE: text.describe(
    "Where models are cached. By default `~/.cache/shirabe`, or the system's equivalent.",
  ),
  SHIRABE_CONFIG: text.describe('The YAML config file.'),
  SHIRABE_HOST: z.string().default('127.0.0.1').describe('Where to listen.'),
  SHIRABE_PORT: z.coerce
    .number({ error: 'must be a port number' })
    .int()
    .min(0)
    .max(65_535)
    .default(8700)
    .describe('0 takes a free one.'),
  SHIRABE_LOG: z
    .enum(['silent', 'error', 'warn', 'info', 'debug'])
    .optional()
    .describe('JSON lines on standard error. By default `info` for `serve`, `warn` for `up`, else `error`.'),
  SHIRABE_ADMIN_KEY: headerText.describe(
    'By default one is made at the first start, in `admin.key` in the data folder.',
  ),
  SHIRABE_URL: httpUrl.optional().describe('A remote gateway for commands to call.'),
  SHIRABE_KEY: text.describe('The key that commands call it with.'),
  SHIRABE_GIT_USERNAME: text.describe('The login for repositories that `sync` reads over HTTPS.'),
  SHIRABE_GIT_TOKEN: text.describe('Its token.'),
  SHIRABE_MODEL: text.describe('The chat model, as `chat.model`.'),
  SHIRABE_NATS_URL: text.describe('NATS servers, with commas between them.'),
  SHIRABE_NATS_USER: text.describe('A login, which overrides one in the URL.'),
  SHIRABE_NATS_PASSWORD: text.describe('Its password.'),
  SHIRABE_NATS_TOKEN: text.describe('A token to log in with instead.'),
  SHIRABE_NATS_CREDS: text.describe('A credentials file to log in with instead.'),
  SHIRABE_NATS_CA: text.describe('The file of the authority that signed the certificate of NATS.'),
  SHIRABE_NATS_CERT: text.describe('The file of a client certificate.'),
  SHIRABE_NATS_KEY: text.describe('The file of its key.'),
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
    .optional()
    .describe('PostgreSQL, as `postgres://user:password@host:5432/name`. `PGPASSWORD` works too.'),
  SHIRABE_QDRANT_URL: httpUrl.optional().describe('Qdrant, for the service `research`.'),
  SHIRABE_QDRANT_KEY: headerText.describe('Its key.'),
  SHIRABE_CHROMA_URL: httpUrl.optional().describe('Chroma, for the service `development`.'),
  SHIRABE_CHROMA_KEY: headerText.describe('Its key.'),
  SHIRABE_CHROMA_TENANT: text.describe('Its tenant.'),
  SHIRABE_CHROMA_DATABASE: text.describe('Its database.'),
  OPENAI_BASE_URL: text.describe("The chat model's server. Ignored unless a model is named."),
  OPENAI_API_KEY: text.describe('Its key. Ignored unless a model is named.'),
  HF_ENDPOINT: text.describe('A mirror of the model hub.'),
});
export type Environment = z.infer<typeof Environment>;
