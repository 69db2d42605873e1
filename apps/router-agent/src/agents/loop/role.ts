import { limits, type Citation } from '@shirabe/contracts';
import type { Signature } from '@shirabe/models';
import { z } from 'zod';

export type Fields = Record<string, unknown>;

/** One kind of agent, as data: what it may do in the loop, what it writes afterwards, and how that is shown. */
export interface Role<Input extends Fields = Fields, Output extends Fields = Fields> {
  /** Its name, description, model and fields, and the prompt that writes its output from what was gathered. */
  signature: Signature<Input, Output>;
  /** What guides its choice of steps. */
  guidance: string;
  tools: string[];
  members: string[];
  /** Those that it searches, if not all. */
  collections?: string[];
  /** The input as a thread shows it. */
  task(input: Input): string;
  /** Searches that are made before the model is asked. */
  openingSearches?(input: Input): string[];
  /** Keys of the output whose strings name things and state nothing. Every other string is prose, and is checked. */
  labels: string[];
  /** Which sentences without a citation are checked too. The others are kept, and marked as unchecked. */
  checksUncited: 'all' | 'those_like_a_passage' | 'none';
  /** An output with room for one text, which quotes can fill when the model has written nothing. */
  blank?: Output;
  /** The strings of `output` are Markdown here. */
  markdown(output: Output, input: Input): string;
  /** The run's output, if that is not the model's own. The strings of `output` are plain text here. */
  result?(output: Output, shown: { markdown: string; citations: Citation[] }): Fields;
}

/** Lets plain text stand for the first field. */
export function withPlainText<Input>(input: z.ZodType<Input>): z.ZodType<Input> {
  const [first = ''] = Object.keys(z.toJSONSchema(input, { io: 'input' }).properties ?? {});
  return z.preprocess((given) => (typeof given === 'string' ? { [first]: given } : given), input);
}

export function clipTask(task: string): string {
  return task.slice(0, limits.questionCharacters).toWellFormed();
}
