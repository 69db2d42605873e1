import { documentFinder, DocumentSummary } from '@shirabe/contracts';
import { path, type Client } from '../client/client.ts';
import type { Missing } from './report.ts';
import type { Query } from './sets/items.ts';

export interface DocumentName {
  collection: string;
  document_id: string;
}

/** A question with its expected documents as Shirabe knows them. */
export interface Expectation {
  query: Query;
  documents: (DocumentName & { grade: number })[];
  missing: Missing[];
}

/** An id may hold any of these, so a name is split only while it matches nothing, and at commas last. */
const SEPARATORS = [/[;|；｜]/, /[,、，]/];

export async function listDocuments(client: Client, collections: string[]): Promise<DocumentName[]> {
  const lists: DocumentName[][] = [];
  for (const collection of collections) {
    const documents = await client.all(DocumentSummary, path`/v1/collections/${collection}/documents`);
    lists.push(documents.map(({ id }) => ({ collection, document_id: id })));
  }
  return lists.flat();
}

export function expectationsOf(queries: Query[], held: DocumentName[]): Expectation[] {
  const findAnywhere = documentFinder(held);
  const finders = new Map(
    [...Map.groupBy(held, ({ collection }) => collection)].map(([name, own]) => [name, documentFinder(own)]),
  );

  return queries.map((query) => {
    const find =
      query.collection === undefined ? findAnywhere : (finders.get(query.collection) ?? (() => []));
    const lookUp = (name: string, separators = SEPARATORS): { name: string; found: DocumentName[] }[] => {
      const [separator, ...finer] = separators;
      const found = find(name);
      if (found.length > 0) return [{ name, found }];
      if (separator)
        return name.split(separator).flatMap((part) => (part.trim() ? lookUp(part.trim(), finer) : []));
      // A list that a script wrote into a cell has brackets and quotes.
      const bare = /[^\s'"[\]](?:.*[^\s'"[\]])?/s.exec(name)?.[0] ?? name;
      return [{ name: bare, found: find(bare) }];
    };
    const named = (query.answerable ? query.relevant : []).flatMap((cell, at) =>
      lookUp(cell).map((one) => ({ ...one, grade: query.grades?.[at] ?? 1 })),
    );
    return {
      query,
      documents: named.flatMap(({ found, grade }) => found.map((document) => ({ ...document, grade }))),
      missing: named
        .filter(({ found }) => found.length !== 1)
        .map(({ name, found }) => ({
          id: query.id,
          document: name,
          candidates: found.slice(0, 5).map((one) => `${one.document_id} in ${one.collection}`),
        })),
    };
  });
}
