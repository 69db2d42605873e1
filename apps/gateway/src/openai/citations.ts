import type { Citation } from '@shirabe/contracts';
import type { Annotation } from './protocol.ts';

/** A document's `url` is whatever its sender wrote, so only a web address is made a link. */
export function ownAddress({ url }: Citation): string | undefined {
  const parsed = URL.parse(url ?? '');
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.href : undefined;
}

function addressInApi({ collection, document_id, location }: Citation, base: string): string {
  const path = ['collections', collection, 'documents', document_id].map(encodeURIComponent).join('/');
  return `${base}/v1/${path}#char=${location.start},${location.end}`;
}

/**
 * Open WebUI takes [n] to be the nth distinct address, so two quotes from one page must differ in theirs.
 * What follows ":~:" in a fragment is for the browser, which ignores a directive that it doesn't know.
 */
function distinctAddresses(citations: Citation[], base: string): Map<number, string> {
  const taken = new Set<string>();
  return new Map(
    citations.map((citation) => {
      let url = ownAddress(citation) ?? addressInApi(citation, base);
      if (taken.has(url)) url += `${url.includes('#') ? '' : '#'}:~:citation=${citation.n}`;
      taken.add(url);
      return [citation.n, url];
    }),
  );
}

export function titleOf({ title, document_id }: Citation): string {
  return title.trim() || document_id;
}

/** One annotation for each marker in the answer. `base` is the gateway's address. */
export function annotate(answer: string, citations: Citation[], base: string): Annotation[] {
  const addresses = distinctAddresses(citations, base);
  const annotations: Annotation[] = [];
  let start_index = 0;
  for (const piece of answer.split(/(\[\d+\])/)) {
    const end_index = start_index + Array.from(piece).length;
    const citation = citations.find(({ n }) => piece === `[${n}]`);
    const url = citation && addresses.get(citation.n);
    if (url)
      annotations.push({
        type: 'url_citation',
        url_citation: { url, title: titleOf(citation), start_index, end_index },
      });
    start_index = end_index;
  }
  return annotations;
}
