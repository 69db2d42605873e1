import { dateToSerial, format, getFormatFromId, isDateFormat, isValidFormat } from 'numfmt';
import { all, first, type XmlElement } from './xml.ts';

/** Excel shows these in the reader's own locale, which the file doesn't record. ISO dates are clear in any. */
const LOCAL_FORMATS = new Map([
  [14, 'yyyy-mm-dd'],
  [22, 'yyyy-mm-dd h:mm'],
  [31, 'yyyy"年"m"月"d"日"'],
  [32, 'h"時"mm"分"'],
  [33, 'h"時"mm"分"ss"秒"'],
  [55, 'yyyy"年"m"月"'],
  [56, 'm"月"d"日"'],
  ...[27, 28, 29, 30, 34, 35, 36, 50, 51, 52, 53, 54, 57, 58].map((id) => [id, 'yyyy-mm-dd'] as const),
]);
const DAYS_FROM_1900_TO_1904 = 1462;

/** With no format, Excel shortens a number to fit its column, which would spoil a product code. */
function inFull(value: number): string {
  return String(Number(value.toPrecision(15)));
}

/** A number, or the ISO date that some programs write, as a format shows it. */
export function displayed(stored: string, pattern = 'General', is1904 = false): string {
  const isIso = /^\d{4}-\d\d-\d\d/.test(stored);
  const value = isIso ? dateToSerial(stored.match(/\d+/g)?.slice(0, 6).map(Number) ?? []) : Number(stored);
  if (stored === '' || typeof value !== 'number' || !Number.isFinite(value)) return stored;
  if (/^(?:general|@|)$/i.test(pattern) || !isValidFormat(pattern)) return isIso ? stored : inFull(value);
  const shift = is1904 && !isIso && value >= 1 && isDateFormat(pattern) && !/\[[hms]+\]/i.test(pattern);
  return format(pattern, shift ? value + DAYS_FROM_1900_TO_1904 : value).trim();
}

/** The number format of each cell style. */
export function patternsOf(styles: XmlElement | undefined): string[] {
  const custom = new Map(
    all(first(styles, 'numFmts'), 'numFmt').map(({ attributes }) => [
      Number(attributes.numFmtId),
      attributes.formatCode,
    ]),
  );
  return all(first(styles, 'cellXfs'), 'xf').map(({ attributes }) => {
    const id = Number(attributes.numFmtId ?? 0);
    return custom.get(id) ?? LOCAL_FORMATS.get(id) ?? getFormatFromId(id);
  });
}
