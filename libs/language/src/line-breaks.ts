import { JAPANESE } from './language.ts';
import { MARKER } from './markers.ts';

/** Both ends of a line tell all that is needed, so a line of any length costs the same. */
const LOOK = 160;
/** Text is seldom wrapped at fewer or more columns than these. */
const NARROWEST_WRAP = 50;
const WIDEST_WRAP = 130;

const OWN_LINE = /^(?:#{1,6}\s|\||```|~~~|[-=*_]{3}|[■□◆◇▼])/;
const BULLET = /^(?:[-+*]\s|[•・●○※①-⑳]|1\\?[.)]\s)/;
const NUMBERED = /^(?:(?:\d{1,3}|[a-z])\\?[.)]\s|[(（][\d０-９]{1,2}[)）]|[\d０-９]{1,2}[．）])/;
const LABEL = new RegExp(
  `^\\*{0,2}(?:[A-Z][\\w/*()-]*(?: [\\w/*()-]+){0,3}(?<!https?):|[\\w."-]+(?::\\s| ?=)|[${JAPANESE}\\w]{1,12}：)`,
  'u',
);
const CAPITALS = /^[A-Z][A-Z /()&,-]{3,60}$/;
const LOG_ENTRY = /^(?:\[?\d{1,4}[-/]\d\d?[-/]\d{1,4}[ T]\d|at [\w$]+\.[\w$.<>]+\()/;
const CLOSED = /(?:[:：{}]|\);|<br ?\/?>|<\/\w+>|[でま]す)$/;
const UNFINISHED =
  /(?:[,、，(はがをにでとのもへやて]|[a-z]-|(?:^|\s)(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|as|is|are|was|were|be|that|than))$/;
const ONLY_MARKERS = new RegExp(`^(?=.)(?:${MARKER} ?)*(?:[\\[［【][\\d０-９,， -]*)?[.。]?$`);
const japanese = new RegExp(`[${JAPANESE}]`, 'gu');

function unquoted(line: string): string {
  return line.replace(/^(?:> ?){1,8}/, '');
}

function wrapsJapanese(line: string, columns: number): boolean {
  return columns >= NARROWEST_WRAP || (columns >= 20 && /[はをが、。]/.test(line));
}

/**
 * Whether `next` carries on the sentence of `line`, as in hard-wrapped text. More text at the end of `next`
 * can turn a yes into a no but never the reverse, so a break found in a streamed answer stays.
 */
export function isWrapped(line: string, next: string): boolean {
  const before = unquoted(line.trim());
  const after = unquoted(next.trim()).slice(0, LOOK);
  if (!before || !after) return false;
  if (ONLY_MARKERS.test(after)) return true;

  const [head, tail] = [before.slice(0, LOOK), before.slice(-LOOK)];
  if (OWN_LINE.test(head) || OWN_LINE.test(after) || BULLET.test(after)) return false;
  if (line.endsWith('  ') || CAPITALS.test(head) || CLOSED.test(tail) || LOG_ENTRY.test(after)) return false;
  const isItem = BULLET.test(head) || NUMBERED.test(head);
  if (isItem && NUMBERED.test(after)) return false;
  if (UNFINISHED.test(tail)) return true;
  if (NUMBERED.test(after) || LABEL.test(after)) return false;
  if (/^[a-z]/.test(after)) return head.split(/\s+/).length >= 3 || head.length >= NARROWEST_WRAP;
  if (isItem) return /^\s/.test(next);

  const wideCharacters = tail.match(japanese)?.length ?? 0;
  const columns = before.length + wideCharacters;
  if (LABEL.test(head)) return false;
  if (wideCharacters > tail.length / 4) return wrapsJapanese(tail, columns);
  return columns >= NARROWEST_WRAP && columns <= WIDEST_WRAP && /(?:^|\s)[a-z]+\s/.test(head);
}
