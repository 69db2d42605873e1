import { z } from 'zod';
import type { Model } from '../model.ts';
import { prepare, type Briefing, type Prepared } from './briefing.ts';
import { clip } from './markdown.ts';
import type { Fields, Role } from './role.ts';

const MOST_OBJECTIONS = 4;
const OBJECTION_CHARACTERS = 300;

const objectionsField = {
  objections: z
    .array(z.string())
    .optional()
    .describe('Faults in your last reply. Correct or leave out those sentences.'),
};

/** Has an agent write its output from what it gathered. */
export function compose(
  model: Model,
  { signature }: Role,
  input: Fields,
  objections: string[],
  briefing: Briefing,
): Prepared<Fields> {
  return prepare(
    model,
    { ...signature, input: (signature.input as z.ZodObject).safeExtend(objectionsField) },
    {
      ...(objections.length > 0 && {
        objections: objections.slice(0, MOST_OBJECTIONS).map((one) => clip(one, OBJECTION_CHARACTERS)),
      }),
      ...input,
    },
    briefing,
  );
}
