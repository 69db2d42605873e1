import { plainText, sentences, type Span } from '@shirabe/language';

/** A sentence, row or line of a passage that says something. */
export interface Statement {
  span: Span;
  /** As an answer shows it. */
  text: string;
  /** The headings, labels, questions or table header that lead up to it. */
  introduction: string;
}

const LONGEST_QUESTION_LINE = 200;
const fence = /^\s*(?:```|~~~)/gm;
const tableRule = /^[\s|:]*-{3,}[-\s|:]*$/;

function lineAround(text: string, { start, end }: Span): { line: string; next: string } {
  const [rest = '', next = ''] = text.slice(end).split('\n', 2);
  return { line: (text.slice(text.lastIndexOf('\n', start) + 1, end) + rest).trim(), next };
}

/** A heading, a label or a question points at what follows it, and answers nothing itself. */
function onlyIntroduces(text: string, line: string, context: string): boolean {
  const isLabel = text.length < 40 && !/\p{Ll}|\p{Lo}|\p{N}/u.test(text);
  const isQuestion =
    /[?？]$/.test(text) || (line.length <= LONGEST_QUESTION_LINE && /[?？][*_]*$/.test(line));
  return line.startsWith('#') || isQuestion || isLabel || context.includes(text);
}

/** `context` is the passage's title and headings. */
export function statementsIn(passage: string, context: string): Statement[] {
  const statements: Statement[] = [];
  let introduction = '';
  let header = '';
  for (const span of sentences(passage)) {
    const written = passage.slice(span.start, span.end);
    // Bold that runs over several sentences leaves a half of its marks on the first and the last.
    const text = plainText(written)
      .replace(/^\*\*|\*\*$/g, '')
      .replace(/\s+/g, ' ')
      .trim();
    const { line, next } = lineAround(passage, span);
    const isRow = line.includes('|');
    const isCode = (passage.slice(0, span.start).match(fence)?.length ?? 0) % 2 === 1;
    if (isRow && tableRule.test(next)) header = text;
    else if (onlyIntroduces(text, line, context)) introduction += ` ${text}`;
    else {
      // Backticks show where a command ends and its citation begins.
      const shown = isCode && !written.includes('`') && !written.includes('\n') ? `\`${written}\`` : text;
      statements.push({
        span,
        text: shown,
        introduction: isRow ? `${header} ${introduction}` : introduction,
      });
      introduction = '';
    }
  }
  return statements;
}
