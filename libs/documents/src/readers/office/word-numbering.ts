import { all, first, type XmlElement } from './xml.ts';

/** Counts a paragraph in a list, and gives the label that Word shows before it. */
export type Numberer = (list: string, level: number) => string;

const SEQUENCES: Partial<Record<string, string>> = {
  lowerLetter: 'abcdefghijklmnopqrstuvwxyz',
  upperLetter: 'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
  decimalEnclosedCircle: '①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳',
  aiueoFullWidth: 'アイウエオカキクケコサシスセソタチツテト',
  irohaFullWidth: 'イロハニホヘトチリヌルヲワカヨタレソツネ',
  japaneseCounting: '一二三四五六七八九十',
};
const ROMAN_UNITS = ['', 'I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX'];
const LEVELS = 9;

export const valueIn = (element: XmlElement | undefined, name: string): string | undefined =>
  first(element, name)?.attributes.val;

function numeral(count: number, format = ''): string {
  if (format === 'decimalZero') return String(count).padStart(2, '0');
  if (!format.endsWith('Roman') || count < 1 || count >= 40)
    return SEQUENCES[format]?.[count - 1] ?? String(count);
  const roman = 'X'.repeat(count / 10) + (ROMAN_UNITS[count % 10] ?? '');
  return format === 'lowerRoman' ? roman.toLowerCase() : roman;
}

export function numberer(numbering: XmlElement | undefined): Numberer {
  const byAttribute = (elements: XmlElement[], name: string): Map<string | undefined, XmlElement> =>
    new Map(elements.map((element) => [element.attributes[name], element]));
  const schemes = byAttribute(all(numbering, 'abstractNum'), 'abstractNumId');
  const lists = byAttribute(all(numbering, 'num'), 'numId');
  // Lists of one scheme count on from each other, unless one says to start again.
  const countsByScheme = new Map<XmlElement, (number | undefined)[]>();
  const begun = new Set<XmlElement>();

  return (id, level) => {
    const list = lists.get(id);
    const scheme = schemes.get(valueIn(list, 'abstractNumId'));
    if (!list || !scheme || !(level >= 0 && level < LEVELS)) return '';
    const definitions = byAttribute([...all(scheme, 'lvl'), ...all(list, 'lvl')], 'ilvl');
    const setting = (at: number, name: string): string | undefined =>
      valueIn(definitions.get(String(at)), name);
    const counts = countsByScheme.get(scheme) ?? [];
    countsByScheme.set(scheme, counts);
    for (const override of begun.has(list) ? [] : all(list, 'lvlOverride')) {
      const start = valueIn(override, 'startOverride');
      if (start) counts[Number(override.attributes.ilvl)] = Number(start) - 1;
    }
    begun.add(list);
    const startOf = (at: number): number => Number(setting(at, 'start') ?? 1);
    counts.length = level + 1;
    counts[level] = (counts[level] ?? startOf(level) - 1) + 1;
    if ((setting(level, 'numFmt') ?? 'bullet') === 'bullet') return '-';
    return (setting(level, 'lvlText') ?? '').replace(/%(\d)/g, (_, place: string) => {
      const at = Number(place) - 1;
      return numeral(counts[at] ?? startOf(at), setting(at, 'numFmt'));
    });
  };
}
