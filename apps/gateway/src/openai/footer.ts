import { headingTrail, placeName, type Citation, type Run } from '@shirabe/contracts';
import { languageOf } from '@shirabe/language';
import { ownAddress, titleOf } from './citations.ts';
import { asLink, asText } from './markdown.ts';

// Most chat clients show only a reply's text, so whatever a reader must know follows the answer there.

const RULE = '\n\n---\n\n';
const labels = {
  en: { sources: 'Sources', note: 'Note', approval: 'Approval needed' },
  ja: { sources: '出典', note: '注記', approval: '承認が必要です' },
};
const footerStart = new RegExp(
  `(?:^|${RULE})\\*\\*(?:${Object.values(labels).flatMap(Object.values).join('|')})\\*\\*\n`,
);
const INPUT_CHARACTERS = 2000;

function sourceOf(citation: Citation): string {
  const { kind, collection, document_id, location } = citation;
  const title = titleOf(citation);
  const address = ownAddress(citation);
  const where = [
    headingTrail(title, location).slice(1).join(' › '),
    placeName(location),
    kind === 'document' ? `${collection}/${document_id}` : 'from the web',
  ];
  const name = address ? asLink(title, address) : asText(title);
  return [name, ...where.filter(Boolean).map(asText)].join(' · ');
}

/** Quotes from one place share a line. */
function sourceLines(citations: Citation[]): string[] {
  return [...Map.groupBy(citations, sourceOf)].map(
    ([source, same]) => `${same.map(({ n }) => `[${n}]`).join('')} ${source}`,
  );
}

function approvalLines({ run_id, pending }: Run): string[] {
  if (!pending) return [];
  const input = JSON.stringify(pending.input ?? null);
  const shown =
    input.length > INPUT_CHARACTERS ? `${input.slice(0, INPUT_CHARACTERS).toWellFormed()}…` : input;
  return [
    `Shirabe has stopped, and waits to send this through ${asText(pending.tool)} to ${asText(pending.destination)}: ${asText(shown)}`,
    `That can't be approved in this chat. Run \`shirabe resume ${run_id}\`, or POST \`/v1/runs/${run_id}/resume\` with the pending_id \`${pending.id}\`.`,
  ];
}

function notes({ status, queries, degraded }: Run): string[] {
  // A greeting is direct too, but searched for nothing.
  const isGeneralKnowledge = status === 'direct' && queries.length > 0;
  return [
    ...(isGeneralKnowledge ? ["This is not from the documents, but from the model's own knowledge."] : []),
    ...degraded.map(({ detail }) => asText(detail)),
  ];
}

/** What follows `answer`, as it was sent: the sources, what was missing, and what waits for approval. */
export function footerOf(run: Run, answer: string): string {
  const label = labels[languageOf(run.question)];
  const section = (name: string, lines: string[]) =>
    lines.length === 0 ? [] : [`**${name}**\n\n${lines.map((line) => `- ${line}`).join('\n')}`];
  const sections = [
    ...section(label.sources, sourceLines(run.citations)),
    ...section(label.note, notes(run)),
    ...section(label.approval, approvalLines(run)),
  ];
  return sections.length === 0 ? '' : (answer === '' ? '' : RULE) + sections.join('\n\n');
}

/** An earlier reply as its answer alone. Titles and notes would lead a follow-up's search astray. */
export function withoutFooter(reply: string): string {
  return reply.slice(0, footerStart.exec(reply)?.index);
}
