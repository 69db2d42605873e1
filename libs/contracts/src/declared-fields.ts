import { z } from 'zod';
import { Question } from './api/fields.ts';

const MOST_ITEMS = 100;

const Field = z.preprocess(
  (field) => (typeof field === 'string' ? { description: field } : field),
  z
    .strictObject({
      description: z.string().optional(),
      type: z.enum(['text', 'number', 'integer', 'boolean']).default('text'),
      choices: z.array(z.string()).min(1).optional(),
      list: z.boolean().default(false),
      optional: z.boolean().default(false),
    })
    .refine(({ type, choices }) => !choices || type === 'text', 'only text can have choices'),
);

/** The fields of an agent's or a webhook's data, as the config file declares them. A bare string describes a text. */
export const DeclaredFields = z
  .record(z.string(), Field)
  .refine((fields) => Object.keys(fields).length > 0, 'must declare a field')
  .refine(
    (fields) => Object.keys(fields).every((name) => /^[A-Za-z]\w{0,63}$/.test(name)),
    'a field name must start with a letter and hold only letters, digits and "_"',
  );
export type DeclaredFields = z.infer<typeof DeclaredFields>;

const valueOfType = {
  text: Question,
  number: z.number(),
  integer: z.int(),
  boolean: z.boolean(),
};

export function schemaOfFields(fields: DeclaredFields): z.ZodObject<Record<string, z.ZodType>> {
  const shape = Object.entries(fields).map(([name, { type, choices, list, optional, description }]) => {
    const one = choices ? z.enum(choices) : valueOfType[type];
    const value = list ? z.array(one).max(MOST_ITEMS) : one;
    const field = optional ? value.optional() : value;
    return [name, description ? field.describe(description) : field] as const;
  });
  return z.strictObject(Object.fromEntries(shape));
}
