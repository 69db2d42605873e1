import { z } from 'zod';
import { CollectionName, Groups, label } from './fields.ts';

const Description = z.string().max(2000).describe('What the collection holds. The router reads it.');

export const NewCollection = z
  .strictObject({
    name: CollectionName,
    description: Description,
    service: label(64).default('research').describe('The RAG service that holds it.'),
    groups: Groups.optional(),
  })
  .meta({ id: 'NewCollection' });
export type NewCollection = z.infer<typeof NewCollection>;

export const CollectionPatch = z
  .strictObject({ description: Description.optional(), groups: Groups.optional() })
  .meta({ id: 'CollectionPatch' });
export type CollectionPatch = z.infer<typeof CollectionPatch>;

export const Collection = z
  .object({
    name: z.string(),
    description: z.string(),
    service: z.string(),
    groups: z.array(z.string()),
    documents: z.int(),
    passages: z.int(),
    created_at: z.string(),
  })
  .meta({ id: 'Collection' });
export type Collection = z.infer<typeof Collection>;
