import { readMarkers, withMarkers } from '@shirabe/language';
import { z } from 'zod';
import { withoutMarkup } from '../writer.ts';

const LABEL_CHARACTERS = 120;
// Renderers make a link of a bare address or domain, so one is set as code.
const ADDRESS_START = String.raw`(?:[a-z]{2,10}:\/\/|\/\/\w|(?<![a-z\d])[a-z\d][\w+.-]{0,63}(?:@\w|\.[a-z]{2}))`;
const ADDRESS = String.raw`${ADDRESS_START}(?:[!-_a-~]*[\w/=#])?`;
const ADDRESS_OR_MARK = new RegExp(String.raw`(${ADDRESS})|[\\\x60*[\]<>]|(?<![\p{L}\p{N}])_|^#`, 'giu');

/** Markdown that shows a text as it is: nothing in it becomes a link, an image, HTML or a citation marker. */
export function inertMarkdown(text: string): string {
  return withMarkers(text.replace(/\s+/g, ' '), []).replace(ADDRESS_OR_MARK, (found, address?: string) =>
    address ? `\`${address}\`` : `\\${found}`,
  );
}

export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
}

/** A title or a heading that a model wrote. */
export const Label = z
  .string()
  .overwrite((text) => clip(withoutMarkup(readMarkers(text).text), LABEL_CHARACTERS));
