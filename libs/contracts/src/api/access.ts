import { z } from 'zod';
import { adminCaller, Caller, Role, systemCaller } from '../caller.ts';
import { Groups, label, PageQuery, Time } from './fields.ts';

const Subject = label(400).refine(
  (subject) => subject !== adminCaller.subject && subject !== systemCaller.subject,
  `"${adminCaller.subject}" and "${systemCaller.subject}" are Shirabe's own. Choose another`,
);

export const NewKey = z
  .strictObject({
    name: label(200).describe('For people to tell it by.'),
    role: Role,
    groups: Groups.default([]),
    subject: Subject.optional().describe(
      'Who owns its threads, jobs and quotas, across key changes. Left out, the key is a subject of its own.',
    ),
    expires_at: Time.nullish(),
    forwards_users: z
      .boolean()
      .default(false)
      .describe('For a shared front end, which names the user of each request in a header.'),
  })
  .refine(({ role, forwards_users }) => !(forwards_users && role === 'admin'), {
    path: ['forwards_users'],
    error: 'an admin reads everything, and so would each user of the front end. Give the key another role',
  })
  .meta({ id: 'NewKey' });
export type NewKey = z.infer<typeof NewKey>;

export const Key = z
  .object({
    id: z.string(),
    name: z.string(),
    role: Role,
    groups: z.array(z.string()),
    subject: z.string(),
    forwards_users: z.boolean(),
    expires_at: z.string().nullable(),
    created_at: z.string(),
  })
  .meta({ id: 'Key' });
export type Key = z.infer<typeof Key>;

export const IssuedKey = Key.extend({
  key: z.string().describe('Shown this once. Only its hash is kept.'),
}).meta({ id: 'IssuedKey' });
export type IssuedKey = z.infer<typeof IssuedKey>;

export const Quota = z
  .object({ requests_per_minute: z.int().nullable(), tokens_per_day: z.int().nullable() })
  .meta({ id: 'Quota', description: 'Null is no limit.' });
export type Quota = z.infer<typeof Quota>;

export const Me = Caller.extend({
  key: Key.pick({ id: true, name: true, expires_at: true })
    .nullable()
    .describe('Null for the admin key and for an OIDC token.'),
  quota: Quota,
  tokens_today: z.int(),
}).meta({ id: 'Me' });
export type Me = z.infer<typeof Me>;

export const AuditKind = z.enum(['change', 'refusal']);
export type AuditKind = z.infer<typeof AuditKind>;

export const AuditEntry = z
  .object({
    id: z.string(),
    created_at: z.string(),
    kind: AuditKind,
    subject: z.string().nullable().describe('Null if the caller was not known.'),
    key_id: z.string().nullable(),
    address: z.string().nullable().describe("The peer's, which behind a proxy is the proxy's."),
    action: z.string().describe('The method and the path.'),
    status: z.int(),
    code: z.string().nullable(),
    details: z.record(z.string(), z.unknown()).describe('Names, ids and permissions; never text.'),
    count: z.int().describe('Like refusals within a minute share an entry.'),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditQuery = PageQuery.extend({
  kind: AuditKind.optional(),
  subject: label(1000).optional(),
  since: Time.optional(),
});
export type AuditQuery = z.infer<typeof AuditQuery>;
