import { clip } from './cut.ts';

export interface Counted {
  text: string;
  tokens: number;
}

const CHARACTERS_PER_TOKEN = 8;

function clipToTokens(whole: string, most: number, count: (text: string) => number): Counted {
  let text = clip(whole, most * CHARACTERS_PER_TOKEN);
  while (text) {
    const tokens = count(text);
    if (tokens <= most) return { text, tokens };
    text = clip(text, Math.floor((text.length * most) / tokens));
  }
  return { text: '', tokens: 0 };
}

/** Gives the line that tells what a passage is about: the title and the headings above it, in at most `most` tokens. */
export function contextWriter(
  title: string,
  most: number,
  count: (text: string) => number,
): (headings: readonly string[]) => Counted {
  const name = title.replace(/\s+/g, ' ').trim();
  const alone = clipToTokens(name, most, count);
  let halved: Counted | undefined;

  return (headings) => {
    const path = [...new Set(headings)].filter((heading) => heading.toLowerCase() !== name.toLowerCase());
    if (path.length === 0) return alone;
    // The nearest heading says most, so the outer ones go first.
    for (let from = 0; from < path.length; from++) {
      const text = [alone.text, ...path.slice(from)].filter(Boolean).join(' > ');
      const tokens = count(text);
      if (tokens <= most) return { text, tokens };
    }
    halved ??= clipToTokens(name, Math.floor(most / 2), count);
    return clipToTokens([halved.text, path.at(-1)].filter(Boolean).join(' > '), most, count);
  };
}
