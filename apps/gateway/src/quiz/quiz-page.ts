import { createHash } from 'node:crypto';
import type { SharedQuizResult } from '@shirabe/contracts';
import { languageOf, type Language } from '@shirabe/language';
import { escape } from 'es-toolkit';

// The console's colours. The page has no script, so it opens for anyone, anywhere.
const STYLE = `
:root {
  color-scheme: light dark;
  background: light-dark(#fcfbf8, #16171b);
  color: light-dark(#1f2128, #e9e8e4);
  font: 0.9375rem/1.55 system-ui, 'Hiragino Sans', 'Noto Sans CJK JP', 'Yu Gothic UI', sans-serif;
  --line: light-dark(#e4e1d8, #2e313a);
  --muted: light-dark(#5d6069, #a3a6b0);
}
* { margin: 0; }
main { display: grid; gap: 1rem; max-width: 42rem; margin: clamp(1rem, 8vw, 4rem) auto; padding: 0 1rem; overflow-wrap: anywhere; }
header, section { display: grid; gap: 0.75rem; padding: clamp(1rem, 3vw, 1.5rem); border: 1px solid var(--line); border-radius: 0.875rem; background: light-dark(#fff, #1e2026); }
header { justify-items: center; gap: 0.25rem; padding-block: 2rem; text-align: center; }
h1 { font-size: 1.5rem; }
h2 { font-size: 1rem; white-space: pre-line; }
.ring { display: grid; place-items: center; width: 8rem; margin-bottom: 0.75rem; font-size: 1.375rem; font-weight: 650; }
.ring > * { grid-area: 1 / 1; }
svg { rotate: -90deg; fill: none; stroke: var(--line); stroke-width: 3; }
circle + circle { stroke: light-dark(#2f4b9a, #a3b8f8); stroke-linecap: round; }
ul { display: grid; gap: 2px; padding: 0; list-style: none; }
li { display: flex; align-items: center; justify-content: space-between; gap: 1rem; padding: 0.25rem 0.75rem; border-radius: 0.5rem; color: var(--muted); }
li small { flex: none; font-weight: 400; }
.right { background: light-dark(#e4f3ea, #172e23); color: light-dark(#1c6b45, #7fd3a4); font-weight: 550; }
.wrong { background: light-dark(#fbe9e6, #3a1e1b); color: light-dark(#ad2f21, #f7a095); font-weight: 550; }
.aside { color: var(--muted); }
main > .aside { font-size: 0.8125rem; text-align: center; }`;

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
    hidden: 'The questions came from documents that need signing in to, so they are not shown.',
    missing: 'No result here',
    missingHint: 'The link is mistyped, or its owner has revoked it.',
  },
  ja: {
    title: 'クイズの結果',
    right: '正解',
    chosen: '回答',
    skipped: '未回答。',
    easy: '初級',
    medium: '中級',
    hard: '上級',
    hidden: 'サインインが必要な文書から出題されたため、問題は表示されません。',
    missing: '結果が見つかりません',
    missingHint: 'リンクが間違っているか、作成者が無効にしました。',
  },
} satisfies Record<Language, Record<string, string>>;

/** Browsers list their languages best first. */
export function languageIn(acceptLanguage = ''): Language {
  return /(?:^|,)\s*(en|ja)\b/i.exec(acceptLanguage)?.[1]?.toLowerCase() === 'ja' ? 'ja' : 'en';
}

function page(language: Language, body: string): string {
  return `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${wordings[language].title} · Shirabe</title>
<style>${STYLE}</style>
<main>${body}<p class="aside">Shirabe</p></main>
</html>`;
}

export function resultPage(
  { created_at, difficulty, score, total, questions }: SharedQuizResult,
  language: Language,
): string {
  const words = wordings[language];
  const sections = questions?.map(({ question, choices, answer_index, chosen, explanation }, at) => {
    const items = choices.map((choice, place) => {
      const marks = [place === chosen && words.chosen, place === answer_index && words.right].filter(Boolean);
      if (marks.length === 0) return `<li>${escape(choice)}</li>`;
      return `<li class="${place === answer_index ? 'right' : 'wrong'}">${escape(choice)} <small>${marks.join(' · ')}</small></li>`;
    });
    const note = `${chosen === null ? words.skipped : ''} ${escape(explanation)}`;
    return `<section><h2 lang="${languageOf(question)}">${at + 1}. ${escape(question)}</h2><ul>${items.join('')}</ul><p>${note}</p></section>`;
  });
  const circle = 'circle cx="18" cy="18" r="16"';
  const arc = score > 0 ? `<${circle} pathLength="${total}" stroke-dasharray="${score} ${total}"/>` : '';
  return page(
    language,
    `<header>
<div class="ring"><svg viewBox="0 0 36 36" aria-hidden="true"><${circle}/>${arc}</svg><span>${score} / ${total}</span></div>
<h1>${words.title}</h1>
<p class="aside">${words[difficulty]} · ${created_at.slice(0, 10)}</p>
</header>
${sections?.join('\n') ?? `<p class="aside">${words.hidden}</p>`}`,
  );
}

export function missingPage(language: Language): string {
  const { missing, missingHint } = wordings[language];
  return page(language, `<header><h1>${missing}</h1><p class="aside">${missingHint}</p></header>`);
}
