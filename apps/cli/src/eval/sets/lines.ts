import { readFile } from 'node:fs/promises';
import { messageOf, parseOrRefuse, ShirabeError } from '@shirabe/contracts';
import { decodeText } from '@shirabe/documents';
import type { z } from 'zod';
import { badSet } from './items.ts';

export async function readText(path: string, encoding?: string): Promise<string> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new ShirabeError('not_found', `${path} can't be read (${messageOf(error)}). Check the path.`);
  });
  try {
    return decodeText(bytes, encoding);
  } catch (error) {
    throw badSet(`${path}: ${messageOf(error)}`);
  }
}

export function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badSet(`${place} is not valid JSON: ${messageOf(error)}`);
  }
}

export interface Entry {
  value: unknown;
  /** Such as "line 3". It names a row that has no id. */
  position: string;
  place: string;
}

export async function readEntries(path: string, encoding?: string): Promise<Entry[]> {
  return (await readText(path, encoding)).split('\n').flatMap((line, at) => {
    const place = `${path}:${at + 1}`;
    return line.trim() === '' ? [] : { value: parseJson(line, place), position: `line ${at + 1}`, place };
  });
}

export async function readLines<Row extends { id?: string }>(
  path: string,
  schema: z.ZodType<Row>,
  encoding?: string,
): Promise<(Row & { id: string })[]> {
  return (await readEntries(path, encoding)).map(({ value, position, place }) => {
    const row = parseOrRefuse(schema, value, place);
    return { ...row, id: row.id ?? position };
  });
}
