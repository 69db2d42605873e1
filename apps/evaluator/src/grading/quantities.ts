const ENGLISH = new Map([
  ...`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`
    .split(/\s+/)
    .map((word, value) => [word, value] as const),
  ...'twenty thirty forty fifty sixty seventy eighty ninety'
    .split(' ')
    .map((word, at) => [word, 20 + 10 * at] as const),
]);
const SCALES = new Map(
  Object.entries({
    ...{ dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 },
    ...{ 十: 10, 百: 100, 千: 1e3, 万: 1e4, 億: 1e8, 兆: 1e12 },
  }),
);
const KANJI_DIGITS = '〇一二三四五六七八九';

/** Each line is one unit. The first spelling names it. */
const UNITS = new Map(
  `ms millisecond msec ミリ秒
  second sec s 秒間 秒
  minute min 分間 分
  hour hr h 時間
  day 日間 日
  week 週間 週
  month か月 ヶ月 ヵ月 カ月 箇月
  year yr 年間 年 歳
  time attempt retries tries 回
  degree ° 度
  percent % パーセント
  dollar $ usd ドル
  euro € eur ユーロ
  yen ¥ jpy 円
  byte バイト
  kb kib kilobyte キロバイト
  mb mib megabyte メガバイト
  gb gib gigabyte ギガバイト
  tb tib terabyte テラバイト
  mg milligram ミリグラム
  gram g グラム
  kg kilogram キログラム
  pound lb £
  ml milliliter millilitre
  liter litre l リットル
  mm millimeter millimetre ミリメートル
  cm centimeter centimetre センチメートル
  meter metre m メートル
  km kilometer kilometre キロメートル
  inch inches
  foot feet ft
  mile
  am a.m
  pm p.m`
    .split('\n')
    .map((line) => line.trim().split(' '))
    .flatMap((names) => names.map((name) => [name, names[0]] as const)),
);

const anyOf = (words: Iterable<string>): string =>
  [...words]
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[$.]/g, '\\$&'))
    .join('|');

const scale = `(?:${anyOf(SCALES.keys())})`;
const spelled = `(?:${anyOf(ENGLISH.keys())}|${scale})(?![a-z])`;
const unit = `(?:${anyOf(UNITS.keys())})`;
const inDigits = `\\d+(?:\\.\\d+)?(?:[十百千万億兆]+\\d*| ${scale}(?![a-z])){0,4}(?:st|nd|rd|th)?`;
const inWords = `(?=[a-z])${spelled}(?:(?:[ \\-]|(?<=hundred) and )${spelled}){0,8}`;
// A kanji numeral counts only before a counter: 一部 and 統一 are words, and so is 十分な.
const inKanji = `(?!十分[なにでだ]|一[時度]的)[${KANJI_DIGITS}十百千][${KANJI_DIGITS}十百千万億兆]{0,15}(?=${unit}|[つ人名件個台本枚倍割月時階社点種章位番代世])`;

/** The source of a case-blind pattern for a number with its unit. It leaves 2FA and 1.2.3 to be read as names. */
export const QUANTITY = `(?<currency>[$€¥£])?(?<amount>(?:(?<![\\w.\\)%]\\s?)[\\-−])?${inDigits}|${inWords}|${inKanji})(?:[ \\-]?(?<unit>${unit})(?:(?<=[a-z])s?(?![a-z\\d])|(?<![a-z]))|(?![a-z\\d_]|\\.\\d))`;

export const KANJI_QUANTITY = inKanji;

function valueOf(amount: string): string {
  if (/^\d+$/.test(amount)) return amount.replace(/^0+(?=\d)/, '');
  // 3.10 is not 3.1 when it is a version, but 3.0 is 3.
  if (/^\d+\.\d+$/.test(amount)) return amount.replace(/\.0+$/, '');
  const digits = amount.replace(/[〇一二三四五六七八九]/g, (digit) => String(KANJI_DIGITS.indexOf(digit)));
  const terms: number[] = [];
  for (const part of digits.match(/[\d.]+|[a-z]+|\p{sc=Han}/gu) ?? []) {
    const factor = SCALES.get(part);
    if (factor === undefined) {
      terms.push(ENGLISH.get(part) ?? (Number(part) || 0));
      continue;
    }
    let scaled = 0;
    while ((terms.at(-1) ?? Infinity) < factor) scaled += terms.pop() ?? 0;
    terms.push((scaled || 1) * factor);
  }
  const value = Number(terms.reduce((sum, term) => sum + term, 0).toPrecision(14));
  return String(/^[-−]/.test(amount) ? -value : value);
}

/** The value and unit of a match of `QUANTITY`, the same however they were written. */
export function readQuantity(amount: string, writtenUnit = ''): { key: string; unit: string | undefined } {
  return { key: valueOf(amount.toLowerCase()), unit: UNITS.get(writtenUnit.toLowerCase()) };
}
