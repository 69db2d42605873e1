import { z } from 'zod';
import { formatBytes, limits } from '../limits.ts';

/** One line of text that names something. NFC makes a name typed on macOS equal the same name typed elsewhere. */
export function label(maxLength: number): z.ZodString {
  return z
    .string()
    .min(1)
    .max(maxLength)
    .refine((text) => text.isWellFormed() && !/\p{Cc}/u.test(text), 'must not hold control characters')
    .normalize('NFC');
}

export const CollectionName = z
  .string()
  .normalize('NFC')
  .max(64)
  .refine(
    (name) => /^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.test(name),
    'a collection name must start with a letter or digit and hold only letters, digits, "_", "." and "-"',
  );

export const Groups = z.array(label(200)).max(200);

export const Question = z
  .string()
  .trim()
  .min(1, 'must not be empty')
  .max(limits.questionCharacters, `must be at most ${limits.questionCharacters} characters`);

export const Time = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], {
    error: 'must be an ISO 8601 date, or a time with its zone, such as 2026-03-01T09:00:00Z',
  })
  .transform((time) => new Date(time).toISOString());

export function fitsDepth(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((inner) => fitsDepth(inner, depth - 1));
}

export const Metadata = z
  .record(z.string(), z.unknown())
  .refine((metadata) => fitsDepth(metadata, limits.metadataDepth), {
    error: `must be nested at most ${limits.metadataDepth} deep`,
    abort: true,
  })
  .refine(
    (metadata) => new TextEncoder().encode(JSON.stringify(metadata)).length <= limits.metadataBytes,
    `must be at most ${formatBytes(limits.metadataBytes)}`,
  );
export type Metadata = z.infer<typeof Metadata>;

export const Degradation = z
  .object({ component: z.string(), code: z.string(), detail: z.string() })
  .meta({ id: 'Degradation', description: 'A part that was missing while the rest carried on.' });
export type Degradation = z.infer<typeof Degradation>;

export function distinctDegradations(all: readonly Degradation[]): Degradation[] {
  return [...new Map(all.map((one) => [`${one.component} ${one.code}`, one])).values()];
}

export const PageQuery = z.object({
  cursor: z.string().max(4000).optional(),
  limit: z.coerce.number().int().min(1).max(limits.pageSize).default(50),
});
export type PageQuery = z.infer<typeof PageQuery>;

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}
