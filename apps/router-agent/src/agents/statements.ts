import { type CodePart, partsOf, plainText, type Span } from '@shirabe/language';

/** A sentence, row or line of a passage that says something. */
export interface Statement {
  span: Span;
  /** As an answer shows it. */
  text: string;
  /** The headings, labels, questions or table header that lead up to it. */
  introduction: string;
  /** What it says itself, if `text` also holds its columns' names. */
  own?: string;
  /** Set for a row or a part of code, which is no part of a flow of sentences: the statements that go with it. */
  partners?: Span[];
  /** It declares the function or class that the passage is named after. */
  isDefinition?: boolean;
}

const LONGEST_QUESTION_LINE = 200;
const fence = /^\s*(?:```|~~~)/gm;

function lineAround(text: string, { start, end }: Span): string {
  const [rest = ''] = text.slice(end).split('\n', 1);
  return (text.slice(text.lastIndexOf('\n', start) + 1, end) + rest).trim();
}

/** Backticks show where a command ends and its citation begins. */
function asCode(written: string): string {
  return /[`\n]/.test(written) ? written : `\`${written}\``;
}

/** A heading, a label or a question points at what follows it, and answers nothing itself. */
function onlyIntroduces(text: string, line: string, context: string): boolean {
  const isLabel = text.length < 40 && !/\p{Ll}|\p{Lo}|\p{N}/u.test(text);
  const isQuestion =
    /[?？]$/.test(text) || (line.length <= LONGEST_QUESTION_LINE && /[?？][*_]*$/.test(line));
  return line.startsWith('#') || isQuestion || isLabel || context.includes(text);
}

/** A comment goes with the line below it, and a docstring with the line above. */
function codeStatements(passage: string, parts: CodePart[], context: string): Statement[] {
  const name = context.split(' > ').slice(1).at(-1)?.split(/[.:]/).at(-1);
  const definition = parts.find(
    ({ kind, text }) => kind === 'code' && name && text.split(/[^\p{L}\p{N}_$-]/u).includes(name),
  );
  const comments = new Map<CodePart, CodePart[]>();
  let run: CodePart[] = [];
  let above: CodePart | undefined;
  for (const part of parts) {
    if (part.kind === 'comment') run.push(part);
    else {
      comments.set(part, run);
      [run, above] = [[], part];
    }
    const opensDocstring = run.length === 1 && /(?:"""|''')\s*$/.test(passage.slice(above?.end, part.start));
    if (above && opensDocstring) comments.set(above === definition || !definition ? above : definition, run);
  }

  return parts.map((part, at) => {
    const span = { start: part.start, end: part.end };
    const line = [...comments].find(([, own]) => own.includes(part))?.[0];
    if (part.kind === 'comment')
      return { span, text: part.text, introduction: '', partners: line ? [line] : [] };
    const comment = comments.get(part) ?? [];
    const body = part === definition || /[:{]$/.test(part.text) ? parts.slice(at + 1, at + 3) : [];
    return {
      span,
      text: asCode(part.text),
      introduction: comment.map(({ text }) => text).join(' '),
      partners: comment.length > 0 ? comment.slice(0, 2) : body,
      isDefinition: part === definition,
    };
  });
}

/** `context` is the passage's title and headings. */
export function statementsIn(passage: string, context: string): Statement[] {
  const parts = partsOf(passage);
  const code = parts.filter((part): part is CodePart => part.kind === 'code' || part.kind === 'comment');
  if (code.length > 0) return codeStatements(passage, code, context);

  const statements: Statement[] = [];
  let introduction = '';
  for (const part of parts.filter(({ kind }) => kind !== 'header')) {
    const span = { start: part.start, end: part.end };
    if (part.kind === 'row') {
      const { text, names, values } = part;
      const header = `${names.join(' | ')} ${introduction}`;
      if (text) statements.push({ span, text, own: values.join(' | '), introduction: header, partners: [] });
      introduction = '';
      continue;
    }
    const written = passage.slice(span.start, span.end);
    // Bold that runs over several sentences leaves a half of its marks on the first and the last.
    const text = plainText(written)
      .replace(/^\*\*|\*\*$/g, '')
      .replace(/\s+/g, ' ')
      .trim();
    const isCode = (passage.slice(0, span.start).match(fence)?.length ?? 0) % 2 === 1;
    if (onlyIntroduces(text, lineAround(passage, span), context)) introduction += ` ${text}`;
    else {
      statements.push({
        span,
        text: isCode && !/[`\n]/.test(written) ? asCode(written) : text,
        introduction,
      });
      introduction = '';
    }
  }
  return statements;
}
