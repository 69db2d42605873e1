import { signature } from '@shirabe/models';
import { z } from 'zod';
import type { Model } from '../model.ts';
import { prepare, type Briefing, type Prepared } from './briefing.ts';
import type { Role } from './role.ts';

/** A tool to use, or a member to hand work to. */
export interface Option {
  name: string;
  description: string;
  input: z.ZodType;
}

export const FINISH = 'finish';

// Small models follow a JSON schema but not `tool_choice`, and a flat schema best. So the choice is a name and a
// text, and only an action with several fields costs a second call, which holds that action's schema alone.

export function chooseAction(
  model: Model,
  role: Role,
  task: string,
  options: Option[],
  briefing: Briefing,
): Prepared<{ action: string; input: string }> {
  const { name, model: ownModel, reasoning } = role.signature;
  const chooser = signature({
    name: `${name}_step`,
    description: `Chooses the next step of ${name}.`,
    instructions:
      `${role.guidance}\n\nChoose the one next action for the task, and give its input as a short text that stands ` +
      `alone. Never repeat a step. Choose ${FINISH} as soon as the steps taken are enough, or if no action can help.`,
    input: z.object({ actions: z.array(z.string()), task: z.string() }),
    output: z.object({
      action: z.enum([...options.map((option) => option.name), FINISH]),
      input: z.string(),
    }),
    model: ownModel,
    reasoning,
  });
  const actions = [
    ...options.map((option) => `${option.name}: ${option.description}`),
    `${FINISH}: Stops, to write the reply.`,
  ];
  return prepare(model, chooser, { actions, task }, briefing);
}

/** The text as the input of an action that takes just one, or undefined. */
export function inputFromText({ input }: Option, text: string): unknown {
  const { properties } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  const [only, second] = Object.keys(properties ?? {});
  if (second) return undefined;
  return input.safeParse(only ? { [only]: text } : properties ? {} : text).data;
}

export function fillInput(
  model: Model,
  role: Role,
  given: { task: string; intent: string },
  option: Option,
  briefing: Briefing,
): Prepared<unknown> {
  const filler = signature({
    name: `${role.signature.name}_input`,
    description: 'Fills in the input of a chosen action.',
    instructions: `${role.guidance}\n\nYou chose an action. Give its input. Use null for what is not needed.`,
    input: z.object({
      task: z.string(),
      action: z.string(),
      intent: z.string().describe('What you chose it for.'),
    }),
    output: option.input,
    model: role.signature.model,
  });
  return prepare(model, filler, { ...given, action: `${option.name}: ${option.description}` }, briefing);
}
