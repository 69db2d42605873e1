import type { Caller, Explanation, Standing } from '@shirabe/contracts';

// The ways to lose a document before any question is asked.

export type Finding = Pick<Explanation, 'verdict' | 'cause' | 'detail' | 'remedy'>;

export function notIngested(name: string): Finding {
  return {
    verdict: 'parsing',
    cause: 'not_ingested',
    detail: `No document that you may read goes by "${name}".`,
    remedy:
      'Check the id: a file from a folder has SOURCE/relative/path. If it is right, add the document; "shirabe add" lists the files that it leaves out.',
  };
}

export function notPermitted(
  { role, groups }: Omit<Caller, 'subject'>,
  collection: string,
  isCollectionOpen: boolean,
): Finding {
  const who = `A ${role} in ${groups.length > 0 ? groups.join(', ') : 'no group'}`;
  const closed = isCollectionOpen ? 'document' : 'collection';
  return {
    verdict: 'permissions',
    cause: `${closed}_groups`,
    detail: isCollectionOpen
      ? `${who} may read ${collection}, but not this document.`
      : `${who} may not read ${collection}.`,
    remedy: `If they should, give them one of the ${closed}'s groups, or add one of theirs to its "groups".`,
  };
}

function unfinishedWrite({ job_id, is_pending, failure }: NonNullable<Standing['unfinished']>, it: string) {
  const retry = `"shirabe jobs --retry ${job_id}"`;
  if (is_pending)
    return {
      cause: 'pending',
      detail: `${it} was accepted, and is still waiting to be indexed.`,
      remedy: `Wait for the job ${job_id}. "shirabe jobs" shows how far it is, and what holds it up.`,
    };
  if (!failure)
    return {
      cause: 'stopped',
      detail: `${it} was accepted, but its job was cancelled or gave up before indexing it.`,
      remedy: `Run ${retry}.`,
    };
  return {
    cause: failure.code === 'empty_document' ? 'empty' : 'failed',
    detail: `${it} could not be read (${failure.code}): ${failure.detail}`,
    remedy: `Put that right and add it again. If only a setting had to change, ${retry} will do.`,
  };
}

/** For a document with no passage to look for. A version that isn't in yet may be the one with the phrase. */
export function lostInParsing({ indexed, unfinished }: Standing): Finding {
  if (unfinished) {
    const it = indexed ? 'The phrase is not in the indexed version. A newer one' : 'It';
    return { verdict: 'parsing', ...unfinishedWrite(unfinished, it) };
  }
  return {
    verdict: 'parsing',
    cause: 'phrase_missing',
    detail: ['The phrase is not in the text that was extracted.', ...(indexed?.warnings ?? [])].join(' '),
    remedy:
      'Compare it with the "text" of GET /v1/collections/{name}/documents/{id}. If the words are in a picture or a scan, run OCR on the file; if the file has changed, add it again.',
  };
}
