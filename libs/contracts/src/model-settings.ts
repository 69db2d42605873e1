import type { z } from 'zod';
import { Languages, LocalModelSettings } from './embedding-settings.ts';

/** A model that reads two texts together. It is left out for texts in a language that it lacks. */
export const CrossEncoderSettings = LocalModelSettings.extend({
  languages: Languages.default(['en']).describe('It is left out for texts in any other.'),
});
export type CrossEncoderSettings = z.infer<typeof CrossEncoderSettings>;

export const modelSettings = {
  reranking: CrossEncoderSettings.prefault({}).describe(
    'Puts the best passages of a search in a better order.',
  ),
  entailment: CrossEncoderSettings.prefault({}).describe(
    'Helps the grader with sentences that are put in other words than their sources.',
  ),
};
