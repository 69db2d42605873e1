import type { Caller, JobFailure } from '@shirabe/contracts';
import { expressionBuilder, type Expression, type SqlBool } from 'kysely';
import { batches } from './batches.ts';
import { collectionAdmits } from './catalogue.ts';
import { documentAdmits } from './groups.ts';
import type { Database, Tables } from './tables.ts';

/** True of a row of `jobs` that the caller started, while they may still read its collection. The admin sees all. */
export function jobAdmits(caller: Caller): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'jobs'>();
  if (caller.role === 'admin') return eb('jobs.subject', 'is not', null);
  const readable = eb.selectFrom('collections').select('name').where(collectionAdmits(caller));
  return eb.and([
    eb('jobs.subject', '=', caller.subject),
    eb.or([eb('jobs.collection', 'is', null), eb('jobs.collection', 'in', readable)]),
  ]);
}

/** A job's failures or warnings. One about a document that the caller may not read keeps only its code. */
export async function readableNotes(
  db: Database,
  caller: Caller,
  collection: string | null,
  notes: JobFailure[],
): Promise<JobFailure[]> {
  // `not_found` refuses an id that the caller sent, and says nothing of the document that holds it.
  const isAboutDocument = ({ code }: JobFailure): boolean => code !== 'not_found';
  const hidden = new Set<string>();
  for (const ids of batches(notes.filter(isAboutDocument).map(({ id }) => id))) {
    const rows = await db
      .selectFrom('documents')
      .innerJoin('collections', 'collections.id', 'documents.collection_id')
      .select('documents.id')
      .where('collections.name', '=', collection)
      .where('documents.id', 'in', ids)
      .where((eb) => eb.not(documentAdmits(caller)))
      .execute();
    for (const { id } of rows) hidden.add(id);
  }
  const detail = "This document's groups leave you out. An admin can see which it is, and what happened.";
  return notes.map((note) =>
    isAboutDocument(note) && hidden.has(note.id) ? { ...note, id: '', detail } : note,
  );
}
