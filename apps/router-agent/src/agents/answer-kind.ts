import { fold } from '@shirabe/language';

const asksForTime =
  /\bwhen\b|\b(?:what|which) (?:year|date|day|month|time|decade|century)\b|いつ|何(?:年|月|日|時|世紀)/i;
const asksForAmount =
  /\bhow (?:many|much|long|often|old|far|big|large|fast|high|tall|heavy|hot|cold|frequently)\b|\bwhat (?:percent|version|port|temperature)|\b(?:population|(?:maximum|minimum|number|limit|size|price|cost) (?:of|for|on))\b|何[回人個件分秒度歳%％位号条代割倍]|いく[つら]|どれ(?:くらい|だけ)|どのくらい/i;
const asksForName = /\b(?:who|whom|whose|where|which)\b|\bname\b|誰|だれ|どこ/i;

const NUMBER =
  /\p{N}+|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|daily|weekly|hourly|monthly)\b|[一二三四五六七八九十百千][回年月日人個件分秒度歳時万億つ]/giu;
const NAME = /(?<=\S\s{1,4}["“(]?)\p{Lu}\p{L}+|[\p{sc=Katakana}ー]{3,}/gu;

export function asksForNumber(question: string): boolean {
  return asksForTime.test(question) || asksForAmount.test(question);
}

/** Returns what tells whether a sentence has the kind of thing that is asked for. One that the question gives is no answer. */
export function answerKindOf(question: string): (sentence: string) => { number: boolean; name: boolean } {
  const given = (pattern: RegExp) => new Set(fold(` . ${question}`).match(pattern));
  const [numbers, names] = [given(NUMBER), given(NAME)];
  const wantsNumber = asksForNumber(question);
  const wantsName = !wantsNumber && asksForName.test(question);
  return (sentence) => {
    const hasNew = (pattern: RegExp, old: Set<string>) =>
      (fold(sentence).match(pattern) ?? []).some((one) => !old.has(one));
    return { number: wantsNumber && hasNew(NUMBER, numbers), name: wantsName && hasNew(NAME, names) };
  };
}
