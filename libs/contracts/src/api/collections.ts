import { z } from 'zod';
import { CollectionName, Groups, label } from './fields.ts';

const Description = z.string().max(2000).describe('What the collection holds. The router reads it.');

function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

const options = {
  groups: Groups.optional(),
  writers: z
    .array(label(1000))
    .max(200)
    .optional()
    .describe('The groups and subjects that may write to it. With none, every writer who may read it.'),
  embedding_model: label(200)
    .optional()
    .describe(
      'A name under embedding_models in the config file, or "default". A change rebuilds the vectors beside the old.',
    ),
  encoding: label(40)
    .refine(isEncoding, 'must name an encoding, such as shift_jis, euc-jp or windows-1252')
    .nullish()
    .describe('For text files that are not UTF-8 and declare nothing, such as shift_jis.'),
};

export const NewCollection = z
  .strictObject({
    name: CollectionName,
    description: Description,
    service: label(64).default('research').describe('The RAG service that holds it.'),
    ...options,
  })
  .meta({ id: 'NewCollection' });
export type NewCollection = z.infer<typeof NewCollection>;

export const CollectionPatch = z
  .strictObject({ description: Description.optional(), ...options })
  .meta({ id: 'CollectionPatch' });
export type CollectionPatch = z.infer<typeof CollectionPatch>;

export const Collection = z
  .object({
    name: z.string(),
    description: z.string(),
    service: z.string(),
    groups: z.array(z.string()),
    writers: z.array(z.string()).default([]),
    documents: z.int(),
    passages: z.int(),
    embedding_model: z.string().default('default'),
    encoding: z.string().nullable().default(null),
    vectors: z
      .object({
        status: z
          .enum(['ready', 'building', 'unavailable', 'off'])
          .describe('Of the index that embedding_model asks for.'),
        model: z.string().nullable().describe('The model that searches use now.'),
        store: z.string(),
        detail: z.string().nullable().describe('Why it is unavailable.'),
      })
      .optional(),
    created_at: z.string(),
  })
  .meta({ id: 'Collection' });
export type Collection = z.infer<typeof Collection>;
