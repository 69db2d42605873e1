// A Markdown parser won't do here: fragments are cut anywhere, and text that only looks like Markdown must survive.
// Every repeat below is bounded or stops at its own opening mark, which keeps the time linear.

const FENCE = /^[ \t]*(?:[-+*] |\d{1,3}\. )?(`{3,}(?=[^`]*$)|~{3,})/;
const RULE = /^[-=*_|: \t]{3,}$/;
const BLOCK_MARKS =
  /^[ \t]*(?:>[ \t]?){0,8}(?:(?:[-+*•]|\d{1,3}[.)](?=[ \t]))(?:[ \t]+|$)(?:\[[ xX]\] )?){0,3}/;
const HEADING = /^#{1,6}(?:[ \t]+|$)/;

const INLINE_TAGS = 'a|abbr|b|big|code|del|em|font|i|img|ins|kbd|mark|s|small|span|strong|sub|sup|tt|u|var';
const BLOCK_TAGS =
  'blockquote|br|center|dd|details|div|dl|dt|h[1-6]|hr|li|ol|p|pre|summary|table|tbody|t[dhr]|thead|ul';
const ATTRIBUTES = `(?:\\s+[\\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\\s"'<>]+)){0,12}\\s*/?`;
const TAG = new RegExp(`</?(?:${INLINE_TAGS}|(${BLOCK_TAGS}))${ATTRIBUTES}>|<!--[^<>]*-->`, 'g');
const AUTOLINK = /<((?:https?:\/\/|mailto:)[^\s<>]+)>/g;
const LINK =
  /!?\[((?:[^[\]]|\[[^[\]]{0,200}\]){0,500})\]\( ?((?:[^\s()]|\([^\s()]{0,200}\)){0,2000})(?: "[^"]{0,300}")? ?\)/g;
// Globs and Python's **kwargs are not bold.
const STRONG =
  /(?<![A-Za-z0-9*/])\*\*(?![,)]|\*\*|kw|\/(?:[^\s*]{0,200}\/)?\*)((?:[^*]|\*(?!\*)){1,1000}?\*?)\*\*(?![*/])/g;
const EMPHASIS = /(?<![\w*/.\\])\*(?![\s*/.,)])([^*]{1,500})(?<![\s/(])\*(?![\w*])/g;
// One word between double underscores is a name such as __init__ far more often than it is bold.
const UNDERSCORED = /(?<![^\s("'])(?:_([^\s_][^_]{0,500})(?<!\s)_|__([^\s_]{1,80} [^_]{1,500})__)(?!\w)/g;
const STRUCK = /~~([^\s~][^~]{0,500})~~/g;

// A word that starts like a Windows path keeps its backslashes: C:\temp\_old, \\host\share, .\run.
const WINDOWS_PATH = String.raw`(?<![\w\\])(?:[A-Za-z]:|%\w{1,40}%|\.{1,2}(?=\\\w)|\\(?=\\\w))\\[^\s\x60]*`;
const CODE = '(?<!`)(`{1,3})(?!`)((?:[^`]|(?!\\1)`){1,2000}?)\\1(?!`)';
const LITERAL = new RegExp(
  `${WINDOWS_PATH}|${CODE}|\\\\([!-/:-@[-\`{-~])|&(amp|lt|gt|quot|nbsp|#39);|\\uFFFF`,
  'g',
);
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ', '#39': "'" };

function withoutLink(found: string, label: string, target: string, at: number, line: string): string {
  const isCall = /[\w\]]/.test(line.charAt(at - 1)) && !/[/#]|\.(?:md|html?)\b/.test(target);
  return isCall ? found : label.trim();
}

function withoutInlineMarks(line: string): string {
  if (!/[\\`*_~<[&]/.test(line)) return line;
  // What must stay as it is waits in `literals`, behind its number between two noncharacters.
  const literals: string[] = [];
  return line
    .replace(LITERAL, (found, _ticks, code?: string, escaped?: string, entity?: string) => {
      literals.push(code ?? escaped ?? ENTITIES[entity ?? ''] ?? found);
      return `\uFFFF${literals.length - 1}\uFFFF`;
    })
    .replace(TAG, (_tag, block?: string) => (block ? ' ' : ''))
    .replace(AUTOLINK, '$1')
    .replace(LINK, withoutLink)
    .replace(LINK, withoutLink) // An image inside a link.
    .replace(STRONG, (_found, inner: string) => inner.trim())
    .replace(EMPHASIS, '$1')
    .replace(UNDERSCORED, '$1$2')
    .replace(STRUCK, '$1')
    .replace(/\uFFFF(\d+)\uFFFF/g, (found, index: string) => literals[Number(index)] ?? found);
}

function plainLine(line: string): string {
  if (RULE.test(line)) return '';
  let text = line.replace(BLOCK_MARKS, '').trim();
  if (HEADING.test(text)) text = text.replace(HEADING, '').replace(/ #{1,6}$/, '');
  text = text.replace(/^\|(?!\|)|(?<![|\\])\|$/g, '');
  return withoutInlineMarks(text).trim();
}

/** A fragment of Markdown as a person reads it. Code, line breaks and text that is not Markdown stay as they are. */
export function plainText(markdown: string): string {
  const lines: string[] = [];
  let openFence: string | undefined;
  for (const line of markdown.split(/\r?\n/)) {
    const fence = FENCE.exec(line)?.[1];
    if (openFence === undefined) {
      if (fence) openFence = fence;
      else lines.push(plainLine(line));
    } else if (fence?.startsWith(openFence) && line.trim() === fence) openFence = undefined;
    else lines.push(line);
  }
  return lines.join('\n').trim();
}
