function anyOf(words: string, flags = ''): RegExp {
  return new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`, flags);
}

const LEADS_ON = anyOf(`[eE]\\.g [iI]\\.e eg ie [cC]f vs v pp? viz approx incl esp
  Mr Mrs Ms Dr Drs Prof St Mt Ft Gen Col Lt Sgt Capt Rev Sen Gov Hon`);
const BEFORE_NUMBER = anyOf(
  `figs? eqs? eqn refs? nos? vols? op ch chap sect? tab suppl ver rev ca? art ext max min est b d
  jan feb mar apr jun jul aug sept? oct nov dec`,
  'i',
);
/** These end a sentence as readily as they sit inside one, so the next word decides. */
const EITHER_WAY = anyOf(
  '\\p{Lu} (?:\\p{L}{1,2}\\.){1,4}\\p{L} al Inc Ltd Co Corp Bros Jr Sr Dept Univ Figs? Eqs? Suppl spp? subsp var resp',
  'u',
);
const OPENER =
  anyOf(`The This These That Those There They Their It Its We Our You He She His Her An? In On At As If
  For To When While After Although However Here Thus Then But Both Each All Most Some No See Use`);
const LETTERED_THING =
  /\b(?:vitamin|hepatitis|type|group|class|plan|appendix|phase|option|drive|protein|kinase) \w$/i;
const LIST_NUMBER = /^[\s>#*+-]*(?:(?:Step )?\d{1,3}(?:\\?\.\d{1,3})*|[a-zA-Z]|[ivx]{2,4})$|[:：] 1$/;
/** p53, mRNA, c-Myc, β-catenin, max_retries: names that keep their small letter at the start of a sentence. */
const SMALL_NAME = /^(?:[a-z]+-?[A-Z\d_]|\p{sc=Greek})/u;

/** Whether a full stop ends a sentence, given the end of the sentence so far and the start of what follows. */
export function isFullStop(before: string, after: string): boolean {
  const sofar = before.replace(/\\$/, '');
  const word = sofar.slice(sofar.search(/(?<![\p{L}\p{N}.\\'’°])[\p{L}\p{N}.\\'’°]*$/u)).replaceAll('\\', '');
  if (LIST_NUMBER.test(sofar) || LEADS_ON.test(word)) return false;
  if (BEFORE_NUMBER.test(word) && !/^\p{Lu}[\p{Ll} ]/u.test(after)) return false;
  if (EITHER_WAY.test(word) && !LETTERED_THING.test(sofar))
    return OPENER.test(/^\w+(?=[ ,])/.exec(after)?.[0] ?? '');
  if (word === 'etc') return /^\p{Lu}/u.test(after);
  // A short unknown word before a small letter is likely to be an abbreviation.
  return !/^\p{Ll}/u.test(after) || SMALL_NAME.test(after) || /^\p{L}{5,}$/u.test(word);
}
