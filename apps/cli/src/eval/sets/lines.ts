import { readFile } from 'node:fs/promises';
import { messageOf, parseOrRefuse, ShirabeError } from '@shirabe/contracts';
import { decodeText } from '@shirabe/documents';
import type { z } from 'zod';
import { badSet } from './items.ts';

export async function readText(path: string, encoding?: string): Promise<string> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new ShirabeError('not_found', `${path} can't be read (${messageOf(error)}). Check the path.`);
  });
  return decodeText(bytes, encoding);
}

export function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badSet(`${place} must be one JSON object: ${messageOf(error)}`);
  }
}

/** JSON Lines. A row with no id goes by its line. */
export async function readLines<Row extends { id?: string }>(
  path: string,
  schema: z.ZodType<Row>,
  encoding?: string,
): Promise<(Row & { id: string })[]> {
  return (await readText(path, encoding)).split('\n').flatMap((line, at) => {
    if (line.trim() === '') return [];
    const place = `${path}:${at + 1}`;
    const row = parseOrRefuse(schema, parseJson(line, place), place);
    return { ...row, id: row.id ?? `line ${at + 1}` };
  });
}
