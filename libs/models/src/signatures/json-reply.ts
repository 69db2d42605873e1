import { describeIssues } from '@shirabe/contracts';
import { z } from 'zod';
import type { Signature } from './signature.ts';

/** How a signature's output travels as JSON. */
export interface JsonReply<Output> {
  schema: Record<string, unknown>;
  render(output: unknown): string;
  read(reply: string): { output: Output } | { problem: string };
}

/** llama.cpp spells a length out in its grammar, and refuses a long one. The reply is held to it all the same. */
const LONGEST_SPELLED_OUT = 1000;

/** Strict servers want every object closed, and every property required, so an optional one may be null instead. */
function strictSchema(output: z.ZodType): z.core.JSONSchema.BaseSchema {
  const schema = z.toJSONSchema(output, {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      if ((jsonSchema.maxLength ?? 0) > LONGEST_SPELLED_OUT) delete jsonSchema.maxLength;
      // Each server reads a different part of the syntax of regular expressions.
      delete jsonSchema.pattern;
      const { properties, required = [] } = jsonSchema;
      if (!properties) return;
      jsonSchema.properties = Object.fromEntries(
        Object.entries(properties).map(([name, field]) => [
          name,
          required.includes(name) || typeof field !== 'object' ? field : { anyOf: [field, { type: 'null' }] },
        ]),
      );
      jsonSchema.required = Object.keys(properties);
      jsonSchema.additionalProperties = false;
    },
  });
  delete schema.$schema;
  return { ...schema };
}

/** The outermost balanced `{…}` stretches of a text, in one pass. A brace that never closes hides nothing. */
function objectsIn(text: string): string[] {
  const open: number[] = [];
  const spans: { start: number; end: number }[] = [];
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (quoted) {
      if (character === '\\') at++;
      else quoted = character !== '"' && character !== '\n';
    } else if (character === '"') quoted = open.length > 0;
    else if (character === '{') open.push(at);
    else if (character === '}') {
      const start = open.pop();
      if (start === undefined) continue;
      while ((spans.at(-1)?.start ?? -1) > start) spans.pop();
      spans.push({ start, end: at + 1 });
    }
  }
  return spans.map(({ start, end }) => text.slice(start, end));
}

function parseObject(text: string): Record<string, unknown>[] {
  try {
    return [JSON.parse(text) as Record<string, unknown>];
  } catch {
    return [];
  }
}

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (typeof value !== 'object' || !value) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, inner]) => (inner === null ? [] : [[name, withoutNulls(inner)]])),
  );
}

export function jsonReply<Input, Output>({ output, reasoning }: Signature<Input, Output>): JsonReply<Output> {
  const own = strictSchema(output);
  // Servers take only an object at the root.
  const wrapped = !own.properties;
  const schema = wrapped ? strictSchema(z.object({ output })) : own;
  const addsReasoning = reasoning && !schema.properties?.reasoning;
  if (addsReasoning) {
    // First, because a model writes the properties in order.
    schema.properties = { reasoning: { type: 'string' }, ...schema.properties };
    schema.required = Object.keys(schema.properties);
  }

  return {
    schema,
    render: (value) => JSON.stringify(wrapped ? { output: value } : value),
    read(reply) {
      let problem: string | undefined;
      // From the end: a model that drafts, or repeats the schema, gives its answer last.
      for (const value of objectsIn(reply).flatMap(parseObject).reverse()) {
        if (addsReasoning) delete value.reasoning;
        const given = wrapped ? value.output : value;
        const asGiven = output.safeParse(given);
        const result = asGiven.success ? asGiven : output.safeParse(withoutNulls(given));
        if (result.success) return { output: result.data };
        problem ??= describeIssues(result.error.issues);
      }
      return { problem: problem ?? 'it holds no valid JSON object' };
    },
  };
}
