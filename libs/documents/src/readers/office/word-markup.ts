// mammoth drops the text of elements that it doesn't know, finds headings only by their English names, and numbers
// no list. So a document's XML is put in terms that it does know before it reads it.
import { valueIn, type Numberer } from './word-numbering.ts';
import { all, type XmlElement } from './xml.ts';

interface Style {
  /** 0 for the document's title. */
  heading?: number;
  list?: string;
  level?: string;
}

const HEADING_NAME = /^(?:heading|見出し) ?([1-9])$/;
const BODY_OUTLINE_LEVEL = 9;
const DEEPEST_INHERITANCE = 20;

const UNWRAPPED = /<\/?(?:w:(?:fldSimple|ruby|rubyBase|dir|bdo)|m:(?![rt]\b)\w+)\b[^<>]*>/g;
/** An equation's layout as signs, so that a half is not read as 12. */
const SIGNS: Partial<Record<string, string>> = {
  '<m:num>': '(',
  '</m:num>': ')/',
  '<m:den>': '(',
  '</m:den>': ')',
  '<m:sup>': '^(',
  '</m:sup>': ')',
  '<m:rad>': '√(',
  '</m:rad>': ')',
  '<m:d>': '(',
  '</m:d>': ')',
};
const RENAMED = /(?<=<\/?)(?:w:rt|w:cr|w:ptab|m:r|m:t|v:oval)\b/g;
/** Furigana go the way of deleted text. */
const NEW_NAMES: Record<string, string> = {
  'w:rt': 'w:del',
  'w:cr': 'w:br',
  'w:ptab': 'w:tab',
  'm:r': 'w:r',
  'm:t': 'w:t',
  'v:oval': 'v:rect',
};
/** Looks are most of a document's XML, and mammoth would hold them all in memory. */
const LOOKS =
  /<w:(?:rFonts|sz|szCs|lang|color|[biu]|bCs|iCs|shd|spacing|kern|noProof|proofErr|tcW|top|left|bottom|right)\b[^<>]*\/>| w(?::rsid\w*|14:\w+Id)="\w*"/g;
const FORMER_PROPERTIES = /<w:pPrChange\b(?:(?!<w:pPrChange\b)[^])*?<\/w:pPrChange>/g;
const PROPERTIES = /<w:pPr>(?:(?!<w:pPr>)[^])*?<\/w:pPr>/g;

function levelOfOutline(outline: string | undefined): number | undefined {
  return outline === undefined ? undefined : Number(outline) + 1;
}

/** What each paragraph style means, with what it inherits. */
export function stylesOf(styles: XmlElement | undefined): Map<string | undefined, Style> {
  const byId = new Map(all(styles, 'style').map((style) => [style.attributes.styleId, style]));
  function resolve(style: XmlElement | undefined, depth: number): Style {
    if (!style || depth > DEEPEST_INHERITANCE) return {};
    const base = resolve(byId.get(valueIn(style, 'basedOn') ?? ''), depth + 1);
    const name = (valueIn(style, 'name') ?? '').normalize('NFKC').toLowerCase();
    const named = /^(?:title|表題)$/.test(name) ? '0' : HEADING_NAME.exec(name)?.[1];
    return {
      heading: named
        ? Number(named)
        : (levelOfOutline(valueIn(style, 'outlineLvl')) ?? (base.heading || undefined)),
      list: valueIn(style, 'numId') ?? base.list,
      level: valueIn(style, 'ilvl') ?? base.level,
    };
  }
  return new Map([...byId].map(([id, style]) => [id, resolve(style, 0)]));
}

/** Leaves a paragraph only its rank as a heading, and writes its number out as text. */
function plainProperties(
  properties: string,
  styles: Map<string | undefined, Style>,
  number: Numberer,
): string {
  // A paragraph whose end is a tracked deletion runs on into the next.
  if (/<w:(?:del|moveFrom)\b/.test(properties)) return '<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>';
  const settings = [...properties.matchAll(/<w:(\w+) w:val="([^"]*)"/g)];
  const own = new Map(settings.map(([, name, value]) => [name, value]));
  const style = styles.get(own.get('pStyle') ?? '') ?? {};
  const heading = levelOfOutline(own.get('outlineLvl')) ?? style.heading ?? Infinity;
  const name = heading === 0 ? 'Title' : heading <= BODY_OUTLINE_LEVEL && `Heading${Math.min(heading, 6)}`;
  const label = number(own.get('numId') ?? style.list ?? '', Number(own.get('ilvl') ?? style.level ?? 0));
  const escaped = label.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return (
    (name ? `<w:pPr><w:pStyle w:val="${name}"/></w:pPr>` : '') +
    (label && !(name && label === '-') ? `<w:r><w:t xml:space="preserve">${escaped} </w:t></w:r>` : '')
  );
}

export function plainMarkup(xml: string, styles: Map<string | undefined, Style>, number: Numberer): string {
  return xml
    .replace(LOOKS, '')
    .replace(UNWRAPPED, (tag) => (SIGNS[tag] ? `<w:r><w:t>${SIGNS[tag]}</w:t></w:r>` : ''))
    .replace(RENAMED, (name) => NEW_NAMES[name] ?? name)
    .replace(FORMER_PROPERTIES, '')
    .replace(PROPERTIES, (properties) => plainProperties(properties, styles, number));
}
