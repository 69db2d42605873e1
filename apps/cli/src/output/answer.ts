import {
  headingTrail,
  placeName,
  type Citation,
  type Degradation,
  type Hit,
  type Run,
} from '@shirabe/contracts';
import { plainText } from '@shirabe/language';
import { count, indented, inert, oneLine, styled } from './terminal.ts';

function origin(lead: string, { title, location, collection, document_id, url }: Hit | Citation): string[] {
  const headings = headingTrail(title, location).join(' › ');
  // Only a web page has no collection.
  const place = (collection === '' ? ['web', url] : [collection, document_id, placeName(location), url])
    .filter(Boolean)
    .join(' · ');
  return [
    indented(lead, styled('bold', oneLine(headings, 200))),
    ' '.repeat(lead.length) + styled('dim', oneLine(place, 2000)),
  ];
}

function fact(name: string, text: string): string {
  return indented(styled('dim', `  ${name.padEnd(9)}`), text, 11);
}

export function notes(degraded: Degradation[]): string[] {
  return degraded.map(({ detail }) => fact('Note', styled('yellow', inert(detail))));
}

/** Quotes from one place go under one heading. A quote that the answer already shows is not repeated. */
export function sources({ citations, answer }: Pick<Run, 'citations' | 'answer'>): string[] {
  const squeezed = (text: string) => text.replace(/\[\d+\]|[^\p{L}\p{N}]/gu, '');
  const groups = Map.groupBy(citations, ({ collection, document_id, location }) =>
    JSON.stringify([collection, document_id, location.heading, placeName(location)]),
  );
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const lead = `  ${group.map(({ n }) => `[${n}]`).join('')} `;
    const quotes = group
      .map(({ quote }) => plainText(quote))
      // An answer gives a row's values behind their columns' names.
      .filter((quote) => !quote.split('|').every((cell) => squeezed(answer).includes(squeezed(cell))));
    return [
      ...origin(lead, first),
      ...quotes.map((quote) => indented(' '.repeat(lead.length), `“${oneLine(quote, 400)}”`)),
    ];
  });
}

/** What follows an answer's text: where it came from, and how it was found and checked. */
export function afterAnswer(run: Run, rewrites: string[]): string {
  const { route, grade, usage, degraded } = run;
  const tokens = usage.input_tokens + usage.output_tokens;
  const facts = [
    ...(route.collections.length > 0 ? [fact('Searched', route.collections.join(', '))] : []),
    ...rewrites.map((rewrite) => fact('Rewrite', oneLine(rewrite, 300))),
    ...(grade
      ? [
          fact(
            'Checked',
            `${count(grade.sentences.length, 'sentence')} supported, score ${grade.score.toFixed(2)}`,
          ),
        ]
      : []),
    ...(run.status === 'direct' ? [fact('Source', 'not from the documents')] : []),
    ...(run.citations.some(({ kind }) => kind === 'web')
      ? [fact('Source', 'the web, not the documents')]
      : []),
    ...(usage.model_calls > 0
      ? [fact('Model', `${count(usage.model_calls, 'call')}, ${count(tokens, 'token')}`)]
      : []),
    ...notes(degraded),
  ];
  return [sources(run), facts]
    .filter((lines) => lines.length > 0)
    .map((lines) => `\n${lines.join('\n')}\n`)
    .join('');
}

export function showHit(hit: Hit, rank: number): string {
  const lead = `${String(rank).padStart(3)}. `;
  const [heading, place = ''] = origin(lead, hit);
  const body = plainText(hit.text.replace(/^#+ .*\n/, ''))
    .trim()
    .replace(/(\|.*)\n+/g, '$1; ');
  return [
    heading,
    `${place}${styled('dim', ` · ${hit.score.toFixed(2)}`)}`,
    indented(' '.repeat(lead.length), oneLine(body, 300)),
  ].join('\n');
}
