import { z } from 'zod';
import { adminCaller, Role, systemCaller } from '../caller.ts';
import { Groups, label, Time } from './fields.ts';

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
