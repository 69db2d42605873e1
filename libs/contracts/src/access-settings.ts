import { z } from 'zod';
import { Groups } from './api/fields.ts';
import { httpUrl } from './embedding-settings.ts';

const OidcSettings = z.strictObject({
  /** Exactly as tokens state it. */
  issuer: httpUrl,
  audience: z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]),
  /** In place of the one that the issuer's discovery document names. */
  jwks_uri: httpUrl.optional(),
  /** How soon a signing key that the issuer has withdrawn stops being trusted. */
  refresh_seconds: z.number().min(1).max(3600).default(300),
  /** A claim's name, or a path into one such as realm_access.roles. */
  groups_claim: z.string().min(1).default('groups'),
  /** The groups that give each role. With no `reader`, every user of the issuer is one. */
  roles: z
    .strictObject({ admin: Groups.default([]), writer: Groups.default([]), reader: Groups.optional() })
    .prefault({}),
});
export type OidcSettings = z.infer<typeof OidcSettings>;

const allowance = z.int().min(1);

const QuotaSettings = z.strictObject({
  requests_per_minute: allowance.default(30_000),
  /** Of the chat model, in and out, in a day of UTC. */
  tokens_per_day: allowance.default(20_000_000),
  subjects: z
    .record(
      z.string(),
      z.strictObject({ requests_per_minute: allowance.optional(), tokens_per_day: allowance.optional() }),
    )
    .default({}),
});
export type QuotaSettings = z.infer<typeof QuotaSettings>;

const Origin = z
  .string()
  .refine(
    (origin) => origin === '*' || URL.parse(origin)?.origin === origin,
    'must be "*", or an origin with no path, such as https://chat.example.com',
  );

export const accessSettings = {
  oidc: OidcSettings.optional(),
  quotas: QuotaSettings.prefault({}),
  audit: z.strictObject({ retention_days: z.int().min(1).max(36_500).default(365) }).prefault({}),
  cors: z.strictObject({ origins: z.array(Origin).default([]) }).prefault({}),
};
