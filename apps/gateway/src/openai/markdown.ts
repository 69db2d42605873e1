// Chat clients draw a reply as Markdown, and much of a reply comes from documents.

/** One line that shows as it is written. An underscore inside a word means nothing, and is common in ids. */
export function asText(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/[\\`*[\]<>~|$]|&(?=#?\w{1,32};)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&');
}

export function asLink(text: string, url: string): string {
  const target = url.replace(/[()\\ <>]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return `[${asText(text)}](${target})`;
}

const codeOrEmbed = /(?<![`\\])(`[^`\n]+`)(?!`)|(?<=!)\[|<(?=img|iframe|video|audio|embed|object)/gi;

/** An answer keeps its formatting, but has the client load nothing that a document names. */
export function withoutEmbeds(text: string): string {
  return text.replace(
    codeOrEmbed,
    (sign: string, code: string | undefined) => code ?? (sign === '<' ? '&lt;' : '\\['),
  );
}
