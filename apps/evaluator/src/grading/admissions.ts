const SOURCES = '(?:passages?|sources?|documents|documentation|context)';
const TELL =
  '(?:mention|specif|say|stat|explain|describ|provid|contain|giv|offer|includ|address|information)';
const ADMISSION = new RegExp(
  [
    `\\b${SOURCES}\\b[^,;]{0,60}?(?:\\bnot?|n't) (?:\\w+ ){0,2}?${TELL}`,
    `\\b(?:not?|none|nothing) (?:\\w+ ){0,2}?${TELL}[^,;]{0,150}?\\b(?:in|by) the (?:\\w+ ){0,3}?${SOURCES}\\b`,
    `\\b(?:no|none of the|neither) (?:\\w+ )?${SOURCES} (?:\\w+ ){0,2}?${TELL}`,
    "\\b(?:unable to|cannot|can't|(?:not |im)possible to|difficult to) (?:\\w+ ){0,4}?answer (?:based|the|this|your|to)\\b",
    "\\bthere is no (?:\\w+ )?(?:mention|information)\\b|\\b(?:cannot|can't) be (?:determined|answered)\\b",
    "\\bI (?:cannot|can't|am unable to) (?:answer|provide|give|say|tell|determine)\\b",
    '\\b(?:it|they) do(?:es)? not (?:\\w+ )?(?:mention|explain|provide (?:\\w+ )?(?:information|instructions|details))\\b',
    '(?:資料|文書|ドキュメント)には?[^、。]{0,40}(?:記載|情報|説明)[^、。]{0,8}(?:ない|ません)',
  ].join('|'),
  'i',
);
const SUBJECT = new RegExp(`\\b${SOURCES}\\b|資料|文書|ドキュメント`, 'i');
const CLAUSE_END = /(?<=[;:]) |,? (?=but |so |although |while )|, (?=and )|(?<=が、)/;

/**
 * A sentence without the clauses in which it says what the sources leave open, which no source could back.
 * Where the sources themselves speak of "the documentation", so may the sentence, and it is a claim like any other.
 */
export function withoutAdmissions(sentence: string, sourcesSpeakOf: (phrase: string) => boolean): string {
  if (!ADMISSION.test(sentence)) return sentence;
  const isAdmission = (clause: string): boolean => {
    const subject = SUBJECT.exec(clause)?.[0].toLowerCase();
    return ADMISSION.test(clause) && !(subject && sourcesSpeakOf(subject));
  };
  return sentence
    .split(CLAUSE_END)
    .filter((clause) => !isAdmission(clause))
    .join(' ');
}
