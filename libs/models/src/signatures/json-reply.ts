import { describeIssues } from '@shirabe/contracts';
import { z } from 'zod';
import type { Signature } from './signature.ts';

/** How a signature's output travels as JSON. */
export interface JsonReply<Output> {
  schema: Record<string, unknown>;
  render(output: unknown): string;
  read(reply: string): { output: Output } | { problem: string };
}

/** Strict servers want every object closed, and every property required. */
function strictSchema(output: z.ZodType): z.core.JSONSchema.BaseSchema {
  const schema = z.toJSONSchema(output, {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      if (!jsonSchema.properties) return;
      jsonSchema.required = Object.keys(jsonSchema.properties);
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
        const result = output.safeParse(wrapped ? value.output : value);
        if (result.success) return { output: result.data };
        problem ??= describeIssues(result.error.issues);
      }
      return { problem: problem ?? 'it holds no valid JSON object' };
    },
  };
}
