import { readFile, stat } from 'node:fs/promises';
import { text as readAll } from 'node:stream/consumers';
import { formatBytes, limits, messageOf, ShirabeError, type Agent } from '@shirabe/contracts';
import { z } from 'zod';

export interface InputOptions {
  field?: string[];
  input?: unknown;
  file?: string;
}

const Property = z.object({
  type: z.unknown().optional(),
  items: z.object({ type: z.unknown() }).optional(),
});
const InputSchema = z.object({
  properties: z.record(z.string(), Property).default({}),
  required: z.array(z.string()).default([]),
});

/** As `name`, or `name?` if it may be left out. None if the input is just text. */
export function fieldNames({ input_schema }: Agent): string[] {
  const { properties, required } = InputSchema.parse(input_schema);
  return Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
}

function refusal(detail: string): ShirabeError {
  return new ShirabeError('invalid_request', detail);
}

async function fromFile(path: string): Promise<unknown> {
  try {
    if (path !== '-' && (await stat(path)).size > limits.requestBytes)
      throw new Error(`it is over ${formatBytes(limits.requestBytes)}`);
    const text = await (path === '-' ? readAll(process.stdin) : readFile(path, 'utf8'));
    return /\.json$/i.test(path) ? JSON.parse(text) : text;
  } catch (error) {
    throw refusal(`${path} can't be used as input: ${messageOf(error)}.`);
  }
}

/** What doesn't read as its type stays text, for the gateway to refuse by name. */
function typed(value: string, type: unknown): unknown {
  if (type === 'boolean') return { true: true, false: false }[value] ?? value;
  const isNumber =
    (type === 'number' || type === 'integer') && value.trim() !== '' && Number.isFinite(Number(value));
  return isNumber ? Number(value) : value;
}

function fromFields(
  pairs: string[],
  properties: Record<string, z.infer<typeof Property>>,
): Record<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const pair of pairs) {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw refusal(`Give --field as NAME=VALUE, not "${pair}".`);
    const { type, items } = properties[name] ?? {};
    fields.set(
      name,
      type === 'array' ? [fields.get(name) ?? [], typed(value, items?.type)].flat() : typed(value, type),
    );
  }
  return Object.fromEntries(fields);
}

/** Plain text fills the first field that nothing else has. */
export async function inputFor(
  agent: Agent,
  words: string[],
  { field = [], input, file }: InputOptions,
): Promise<unknown> {
  const { properties } = InputSchema.parse(agent.input_schema);
  const given = [
    ...(words.length > 0 ? [words.join(' ')] : []),
    ...(file === undefined ? [] : [await fromFile(file)]),
    ...(input === undefined ? [] : [input]),
    ...(field.length > 0 ? [fromFields(field, properties)] : []),
  ];
  const names = Object.keys(properties);
  if (given.length === 0) {
    const how =
      names.length > 0 ? `, or its fields (${fieldNames(agent).join(', ')}) with --field NAME=VALUE` : '';
    throw refusal(`The ${agent.name} agent needs input. Give it as text${how}.`);
  }
  if (names.length === 0 && given.length === 1) return given[0];

  const fields = new Map<string, unknown>();
  for (const one of given.filter((value) => typeof value !== 'string')) {
    const record = z.record(z.string(), z.unknown()).safeParse(one).data;
    if (!record) throw refusal('JSON input must be an object of fields, or text.');
    for (const [name, value] of Object.entries(record)) fields.set(name, value);
  }
  for (const text of given.filter((value) => typeof value === 'string')) {
    const free = names.find((name) => !fields.has(name));
    if (!free)
      throw refusal(`The ${agent.name} agent has no field left for the text. Give its input in one way.`);
    fields.set(free, text);
  }
  return Object.fromEntries(fields);
}
