import { createHash } from 'node:crypto';
import type { SharedQuizResult } from '@shirabe/contracts';
import { languageOf, type Language } from '@shirabe/language';
import { escape } from 'es-toolkit';

const STYLE = `
:root { color-scheme: light dark; font: 1rem/1.6 system-ui, sans-serif; }
main { max-width: 42rem; margin: 3rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; }
h2 { font-size: 1.05rem; margin: 2rem 0 0.5rem; }
meter { width: 100%; height: 1.5rem; }
ol { list-style: upper-alpha; margin: 0; }
.right { color: light-dark(#116329, #7ee787); font-weight: 600; }
.wrong { color: light-dark(#b31d28, #ffa198); }
.aside { color: light-dark(#57606a, #9ea7b3); }`;

/** The page may use its own style, and nothing else. */
export const PAGE_POLICY = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'; frame-ancestors 'none'`;

const wordings = {
  en: {
    title: 'Quiz result',
    right: 'right answer',
    chosen: 'chosen',
    skipped: 'Skipped.',
    easy: 'Easy',
    medium: 'Medium',
    hard: 'Hard',
  },
  ja: {
    title: 'クイズの結果',
    right: '正解',
    chosen: '回答',
    skipped: '未回答。',
    easy: '初級',
    medium: '中級',
    hard: '上級',
  },
} satisfies Record<Language, Record<string, string>>;

function page(language: Language, body: string): string {
  return `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${wordings[language].title} · Shirabe</title>
<style>${STYLE}</style>
<main>${body}</main>
</html>`;
}

export function resultPage({ created_at, difficulty, score, total, questions }: SharedQuizResult): string {
  const language = languageOf(questions?.map(({ question }) => question).join(' ') ?? '');
  const words = wordings[language];
  const sections = questions?.map(({ question, choices, answer_index, chosen, explanation }, at) => {
    const items = choices.map((choice, place) => {
      const marks = [place === chosen && words.chosen, place === answer_index && words.right].filter(Boolean);
      if (marks.length === 0) return `<li>${escape(choice)}</li>`;
      return `<li class="${place === answer_index ? 'right' : 'wrong'}">${escape(choice)} (${marks.join(', ')})</li>`;
    });
    const note = `${chosen === null ? words.skipped : ''} ${escape(explanation)}`;
    return `<h2>${at + 1}. ${escape(question)}</h2><ol>${items.join('')}</ol><p class="aside">${note}</p>`;
  });
  const hidden = `<p>The questions came from documents that need signing in to, so they are not shown.</p>`;
  return page(
    language,
    `<h1>${words.title}: ${score} / ${total}</h1>
<p class="aside">${words[difficulty]} · ${created_at.slice(0, 10)}</p>
<meter value="${score}" max="${total}" aria-label="${words.title}"></meter>
${sections?.join('\n') ?? hidden}`,
  );
}

export function missingPage(detail: string): string {
  return page('en', `<h1>No result here</h1><p>${escape(detail)}</p>`);
}
