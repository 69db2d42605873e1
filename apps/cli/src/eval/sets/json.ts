import { parseOrRefuse } from '@shirabe/contracts';
import { z } from 'zod';
import { fieldOf } from './columns.ts';
import { Query, type QuestionSet } from './items.ts';
import type { Entry } from './lines.ts';

const Fields = z.record(z.string(), z.unknown(), { error: 'must be an object' });

/** Questions written as JSON objects. Their fields go by the same names as a CSV's columns. */
export function queriesIn(entries: Entry[]): Pick<QuestionSet, 'queries' | 'notes'> {
  const unread = new Set<string>();
  const queries = entries.map(({ value, position, place }) => {
    const given = parseOrRefuse(Fields, value, place);
    const row = { ...given };
    for (const name of Object.keys(given).filter((key) => !Object.hasOwn(Query.shape, key))) {
      const field = fieldOf(name);
      if (field && !(field in row)) row[field] = given[name];
      else unread.add(name);
    }
    const query = parseOrRefuse(Query, row, place);
    return { ...query, id: query.id ?? position };
  });
  const names = [...unread].slice(0, 20).map((name) => `"${name}"`);
  return { queries, notes: names.length > 0 ? [`These fields were not read: ${names.join(', ')}.`] : [] };
}
