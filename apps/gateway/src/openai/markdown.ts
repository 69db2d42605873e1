import MarkdownIt, { type Token } from 'markdown-it';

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

const markdown = new MarkdownIt({ html: true });

/** The start of an image counts, as a later sentence could define its address. */
function embeds({ type, content, children }: Token): boolean {
  if (type === 'image' || type.startsWith('html_')) return true;
  return type === 'text' ? content.includes('![') : (children?.some(embeds) ?? false);
}

/**
 * An answer keeps its formatting, but has the client load nothing that a document names. `before` is what the same
 * reply has already sent. Text with such marks in its code alone stays as it is.
 */
export function withoutEmbeds(text: string, before = ''): string {
  const escaped = text.replaceAll('![', '!\\[').replace(/<(?=[a-z/!?])/gi, '&lt;');
  return escaped !== text && markdown.parse(before + text, {}).some(embeds) ? escaped : text;
}
