import type { ReadPassage } from '../services/library.ts';
import type { WebPage } from '../services/tools/web-search.ts';

/** A web page as what writes, checks and cites takes it. Its `source` names no document, and is never recorded. */
export function asPassage({ url, title, text, found_at }: WebPage): ReadPassage {
  return {
    id: 0,
    collection: '',
    document_id: url,
    document_key: 0,
    version: 0,
    title,
    text,
    url,
    modified_at: found_at,
    location: { start: 0, end: text.length, heading: null, page: null },
    context: title,
    source: { service: '', document_key: 0, version: 0 },
  };
}
