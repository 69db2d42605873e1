import { z } from 'zod';
import { limits } from '../limits.ts';
import { Location } from './documents.ts';
import { CollectionName, Degradation, label, Question, Time } from './fields.ts';

const Scalar = z.union([z.string().max(1000), z.number(), z.boolean()]);

export const Filter = z
  .strictObject({
    metadata: z
      .record(z.string(), z.union([Scalar, z.array(Scalar).max(200)]))
      .refine((metadata) => Object.keys(metadata).length <= 20, 'must name at most 20 keys')
      .optional(),
    source: label(1000).optional(),
    modified_after: Time.optional(),
    modified_before: Time.optional(),
  })
  .meta({ id: 'Filter', description: 'All its parts must hold.' });
export type Filter = z.infer<typeof Filter>;

export const CollectionChoice = z
  .array(CollectionName)
  .min(1, 'must name a collection, or be left out')
  .max(100);

export const SearchRequest = z
  .strictObject({
    query: Question,
    collections: CollectionChoice.optional(),
    k: z.int().min(1).max(limits.hits).default(10),
    filter: Filter.optional(),
  })
  .meta({ id: 'SearchRequest' });
export type SearchRequest = z.infer<typeof SearchRequest>;

export const Hit = z
  .object({
    collection: z.string(),
    document_id: z.string(),
    version: z.int(),
    title: z.string(),
    text: z.string(),
    score: z.number().describe('From 0 to 1, and comparable across collections.'),
    location: Location,
    url: z.string().nullable(),
  })
  .meta({ id: 'Hit' });
export type Hit = z.infer<typeof Hit>;

export const SearchReply = z
  .object({ hits: z.array(Hit), degraded: z.array(Degradation) })
  .meta({ id: 'SearchReply' });
export type SearchReply = z.infer<typeof SearchReply>;
