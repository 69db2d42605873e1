import { keywords, readMarkers } from '@shirabe/language';
import { mean } from 'es-toolkit';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A name or a choice is right or wrong as a whole. Prose is its keywords and the passages that it cites. */
function tokensOf(value: unknown, choices: ReadonlySet<unknown>): string[] {
  if (value === undefined || value === null) return [];
  if (typeof value === 'object') return Object.values(value).flatMap((inner) => tokensOf(inner, choices));
  if (typeof value !== 'string' || choices.has(value) || /^[\w.-]*\w$/.test(value))
    return [JSON.stringify(value).toLowerCase()];
  const { text, numbers } = readMarkers(value);
  return [...keywords(text), ...numbers.map((number) => `[${number}]`)];
}

function f1(expected: Set<string>, given: Set<string>): number {
  const size = expected.size + given.size;
  return size === 0 ? 1 : (2 * [...given].filter((token) => expected.has(token)).length) / size;
}

/** From 0 to 1: the F1 of an output's tokens, averaged over the fields that are expected. */
export function agreement(
  expected: unknown,
  given: unknown,
  choices: ReadonlySet<unknown> = new Set(),
): number {
  if (given === undefined) return 0;
  if (!isRecord(expected)) return f1(new Set(tokensOf(expected, choices)), new Set(tokensOf(given, choices)));
  const fields = isRecord(given) ? given : {};
  const scores = Object.entries(expected).map(([name, value]) => agreement(value, fields[name], choices));
  return scores.length > 0 ? mean(scores) : 1;
}

/** Every value of an enum in a JSON schema. */
export function choicesIn(schema: unknown): unknown[] {
  if (typeof schema !== 'object' || schema === null) return [];
  return 'enum' in schema && Array.isArray(schema.enum)
    ? schema.enum
    : Object.values(schema).flatMap(choicesIn);
}
