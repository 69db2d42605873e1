import { headingTrail, placeName, Question, type Citation } from '@shirabe/contracts';
import { languageOf } from '@shirabe/language';
import { signature } from '@shirabe/models';
import { z } from 'zod';
import { clip, inertMarkdown, Label } from './markdown.ts';
import type { Role } from './role.ts';

const TITLE_CHARACTERS = 200;
const HEADING_CHARACTERS = { en: 50, ja: 25 };

const report = signature({
  name: 'report',
  description: 'Researches a topic across the collections, and writes a cited report.',
  instructions:
    "Write a short report on the topic in a few sections, each under a heading of two or three words, in the topic's language, using only the numbered passages. " +
    'Write plain sentences, stay close to the wording of the passages, and copy numbers and names exactly. ' +
    'End every sentence with the number of the passage that it comes from, like [1]. ' +
    'If the passages say nothing on the topic, give no sections.',
  input: z.strictObject({ topic: Question }),
  output: z.object({ sections: z.array(z.object({ heading: Label, text: z.string() })).max(12) }),
});

/** Nothing checks a heading, so it may neither be a sentence nor bring in a figure of its own. */
function headingOver(heading: string, text: string): string[] {
  const figuresIn = (words: string) => new Set(words.replace(/\[\d+\]/g, '').match(/\p{N}+/gu));
  const isName = /[^.!。！]$/.test(heading) && heading.length <= HEADING_CHARACTERS[languageOf(heading)];
  return isName && figuresIn(heading).isSubsetOf(figuresIn(text)) ? [`## ${heading}`] : [];
}

function placeOf({ title, collection, document_id, location }: Citation): string {
  const parts = [
    headingTrail(title, location).join(' › '),
    `${collection}/${document_id}`,
    placeName(location),
  ];
  return inertMarkdown(parts.filter(Boolean).join(' · '));
}

function sourceList(citations: Citation[]): string {
  return [...Map.groupBy(citations, placeOf)]
    .map(([place, group]) => `- ${group.map(({ n }) => `[${n}]`).join('')} ${place}\n`)
    .join('');
}

export const reporter: Role<z.infer<typeof report.input>, z.infer<typeof report.output>> = {
  signature: report,
  guidance:
    'You are a researcher who gathers evidence for a report from the documents. ' +
    'Search for each side of the topic that the passages do not cover yet, and read on where a passage is promising.',
  tools: ['search', 'read'],
  members: [],
  task: ({ topic }) => topic,
  openingSearches: ({ topic }) => [topic],
  labels: ['heading'],
  checksUncited: 'all',
  blank: { sections: [{ heading: '', text: '' }] },
  markdown: ({ sections }, { topic }) =>
    [
      `# ${inertMarkdown(clip(topic, TITLE_CHARACTERS))}`,
      ...sections.flatMap(({ heading, text }) => (text ? [...headingOver(heading, text), text] : [])),
    ].join('\n\n'),
  result(_, { markdown, citations }) {
    const heading = { en: 'Sources', ja: '出典' }[languageOf(markdown)];
    return { markdown: `${markdown}\n\n## ${heading}\n\n${sourceList(citations)}` };
  },
};
