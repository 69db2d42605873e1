import { schemaOfFields, type DeclaredAgent } from '@shirabe/contracts';
import { signature } from '@shirabe/models';
import { clipTask, type Fields, type Role } from './role.ts';

const CITING =
  'Reply in the language of the input. A sentence that states something from a numbered passage must stay close to ' +
  'its wording and end with its number, like [1]. Give no number to any other sentence. ' +
  'Say that something was done only if the steps taken show it.';

function asText(value: unknown): string {
  return Array.isArray(value) ? value.map((item) => `- ${String(item)}`).join('\n') : String(value);
}

/** A lone field needs no name. */
function shown(fields: Fields, named: (name: string, text: string) => string): string[] {
  const entries = Object.entries(fields);
  return entries.map(([name, value]) =>
    entries.length === 1 && typeof value === 'string'
      ? value
      : named(name, `${Array.isArray(value) ? '\n' : ' '}${asText(value)}`),
  );
}

/** `prompt` names its signatures, and so its overrides in `tuning.prompts`. */
export function declaredRole(prompt: string, agent: DeclaredAgent): Role {
  const { description, instructions, examples, model, reasoning, tools, members, collections } = agent;
  const fields = Object.entries(agent.output);
  const [only] = fields.filter(
    ([, { type, choices, list }]) => fields.length === 1 && type === 'text' && !choices && !list,
  );
  return {
    signature: signature({
      name: prompt,
      description,
      instructions: `${instructions.trim()}\n\n${CITING}`,
      input: schemaOfFields(agent.input),
      output: schemaOfFields(agent.output),
      examples,
      model,
      reasoning,
    }),
    guidance: instructions.trim(),
    tools,
    members,
    collections,
    task: (input) => clipTask(shown(input, (name, text) => `${name}:${text}`).join('\n')),
    labels: fields.flatMap(([name, { choices }]) => (choices ? [name] : [])),
    checksUncited: 'those_like_a_passage',
    blank: only && { [only[0]]: '' },
    markdown: (output) => shown(output, (name, text) => `**${name}:**${text}`).join('\n\n'),
  };
}

export function supervisorRole(tools: string[], members: string[]): Role {
  const text = (description: string) => ({
    description,
    type: 'text' as const,
    list: false,
    optional: false,
  });
  return declaredRole('supervisor', {
    description: 'Hands the parts of a task to specialists and tools, and replies from their results.',
    instructions:
      'You are a supervisor. Hand each part of the task to the specialist or tool that suits it, one at a time, and ' +
      'reply briefly from their results. The user is given each report, quiz and list of subtasks in full, so do not copy them.',
    input: { task: text('What to do.') },
    output: { answer: text('The reply to the user.') },
    examples: [],
    tools,
    members,
    reasoning: false,
  });
}
