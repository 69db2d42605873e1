import { z } from 'zod';
import { Groups } from './api/fields.ts';
import { httpUrl } from './embedding-settings.ts';
import { Secret } from './tool-settings.ts';

const OidcConsole = z.strictObject({
  client_id: z.string().min(1).describe("Registered with the console's address as its redirect URI."),
  client_secret: Secret.optional().describe('Left out, the client is a public one.'),
  scope: z
    .string()
    .regex(/(^| )openid( |$)/, 'must include openid')
    .default('openid')
    .describe('Add `offline_access` if the issuer gives no refresh token without it.'),
  parameters: z
    .record(z.string(), z.string())
    .default({})
    .describe('More for the authorization request, such as `audience` or `resource`.'),
  token: z
    .enum(['access_token', 'id_token'])
    .default('access_token')
    .describe('The one that the console calls the API with.'),
});

const OidcSettings = z.strictObject({
  issuer: httpUrl.describe('Exactly as tokens state it.'),
  audience: z
    .union([z.string().min(1), z.array(z.string().min(1)).min(1)])
    .describe('A token must name it, or one of them.'),
  jwks_uri: httpUrl.optional().describe("In place of the one that the issuer's discovery document names."),
  refresh_seconds: z
    .number()
    .min(1)
    .max(3600)
    .default(300)
    .describe('How soon a signing key that the issuer has withdrawn stops being trusted.'),
  groups_claim: z
    .string()
    .min(1)
    .default('groups')
    .describe("A claim's name, or a path into one such as `realm_access.roles`."),
  roles: z
    .strictObject({
      admin: Groups.default([]).describe('Groups that may do everything.'),
      writer: Groups.default([]).describe('Groups that may also add documents.'),
      reader: Groups.optional().describe('Groups that may ask. Left out, every user of the issuer may.'),
    })
    .prefault({})
    .describe('The groups that give each role.'),
  console: OidcConsole.optional().describe('Lets people sign in to the web console through the issuer.'),
});
export type OidcSettings = z.infer<typeof OidcSettings>;

const allowance = z.int().min(1);

const QuotaSettings = z.strictObject({
  requests_per_minute: allowance.default(30_000).describe('Across all gateway replicas.'),
  tokens_per_day: allowance.default(20_000_000).describe('Of the chat model, in and out, in a day of UTC.'),
  subjects: z
    .record(
      z.string(),
      z.strictObject({
        requests_per_minute: allowance.optional().describe('In place of the one above.'),
        tokens_per_day: allowance.optional().describe('In place of the one above.'),
      }),
    )
    .default({})
    .describe('Other allowances, by subject.'),
});
export type QuotaSettings = z.infer<typeof QuotaSettings>;

const Origin = z
  .string()
  .refine(
    (origin) => origin === '*' || URL.parse(origin)?.origin === origin,
    'must be "*", or an origin with no path, such as https://chat.example.com',
  );

export const accessSettings = {
  oidc: OidcSettings.optional().describe('Signs callers in by the bearer tokens of an identity provider.'),
  quotas: QuotaSettings.prefault({}).describe('What one caller may use.'),
  audit: z
    .strictObject({
      retention_days: z.int().min(1).max(36_500).default(365).describe('How long an entry is kept.'),
    })
    .prefault({})
    .describe('The log of changes and refusals.'),
  cors: z
    .strictObject({
      origins: z.array(Origin).default([]).describe('The sites that may call, or `*` for all.'),
    })
    .prefault({})
    .describe('Calls from web pages on other sites.'),
};
