import type { Hit, Location } from '@shirabe/contracts';
import type { Stretch } from '../ui/Markdown.tsx';

/** Words of a document, as a citation gives them. */
export interface Quoted {
  quote: string;
  location: Location;
  version?: number;
  url?: string | null;
}

/** A table's passage starts with a copy of its header, which stands elsewhere in the document. */
export function quotedBy(hit: Hit): Quoted {
  return { ...hit, quote: hit.text.slice(hit.location.start - hit.location.end) };
}

/** A newer version may have moved the quote, or dropped it. */
export function findQuote(text: string, { quote, location }: Quoted): Stretch | undefined {
  const start = text.startsWith(quote, location.start) ? location.start : text.indexOf(quote);
  return start < 0 ? undefined : { start, end: start + quote.length };
}
