/** A capitalised or lower-case word, a run of capitals or digits, or any other character. */
const UNIT = /([A-Z]?[a-z]+)|([A-Z]+(?![a-z])|\d+)|(\p{sc=Hangul})|\S/gu;
const SPECIAL_TOKENS = 2;

function wordTokens(word: string): number {
  // Runs of consonants mark names, hashes and abbreviations, which a vocabulary spells out in scraps.
  const isOdd = /[^aeiouy]{4}|^[^aeiouy]{2,}$/i.test(word);
  return Math.max(1, word.length / (isOdd ? 2 : 3.6));
}

/** A WordPiece count that errs on the high side, for when the model's tokenizer can't be had. */
export function estimateTokens(text: string): number {
  let tokens = SPECIAL_TOKENS;
  for (const [, word, code, hangul] of text.matchAll(UNIT)) {
    if (word) tokens += wordTokens(word);
    else if (code) tokens += 0.5 + code.length / 2;
    else tokens += hangul ? 3 : 1;
  }
  return Math.ceil(tokens);
}
