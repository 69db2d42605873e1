import { JAPANESE } from './language.ts';
import { fold } from './terms.ts';

const word = new RegExp(`[${JAPANESE}]|[[\\p{L}\\p{N}]--[${JAPANESE}]]+`, 'gv');

function spaced(text: string): string {
  return ` ${(fold(text).toLowerCase().match(word) ?? []).join(' ')} `;
}

/** A title without what only tells it from its namesakes: "Mercury (planet)" is called Mercury. */
export function bareTitle(title: string): string {
  return title.replace(/[(（][^()（）]*[)）]$/, '').trim();
}

/** Returns what tells whether the text mentions a title, word for word. */
export function mentionsIn(text: string): (title: string) => boolean {
  const said = spaced(text);
  return (title) => {
    const name = spaced(bareTitle(title));
    return name.trim().length > 1 && said.includes(name);
  };
}
