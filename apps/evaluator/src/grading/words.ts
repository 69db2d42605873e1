import { fold, JAPANESE } from '@shirabe/language';
import { type Sense, senseOf } from './lexicon.ts';
import { KANJI_QUANTITY, QUANTITY, readQuantity } from './quantities.ts';

export interface Clause {
  negations: number;
  /** It follows "if" or the like, so it supposes what another clause would state. */
  supposes?: boolean;
  words: Word[];
}

/** A word that carries a fact, with as much of its grammar as a comparison needs. */
export interface Word extends Sense {
  text: string;
  kind: 'plain' | 'name' | 'identifier' | 'number';
  unit?: string;
  /** A Japanese verb or adjective, which is therefore no name. */
  inflected?: boolean;
  clause: Clause;
  /** Whether a negation bears on this very word. */
  negated: boolean;
  /** The prepositions, particles and list marks between the previous word and this one. */
  link: string;
  /** Its sentence, and its place there. */
  among: Word[];
  at: number;
}

/** Set phrases, reworded so that each part means what it says. */
const REWORDINGS: [RegExp, string][] = [
  [/\b(?:up to|at most|(?:no|not) more than)\b/gi, 'maximum'],
  [/\b(?:at least|(?:no|not) (?:less|fewer) than)\b/gi, 'minimum'],
  [/\bover(?= [$\d])/gi, 'above'],
  [/\bunder(?= [$\d])/gi, 'below'],
  [/\b(?:turn|switch)(?:s|ed|es|ing)? on\b/gi, 'enable'],
  [/\b(?:turn|switch)(?:s|ed|es|ing)? off\b/gi, 'disable'],
  [
    /\bno longer\b|\b(?:fails?|failed|unable) to\b|\b(?:instead of|rather than|incapable of|excluded? from)\b|\bnon-/gi,
    'not ',
  ],
  [
    /\bnot (?:only|just)\b|\bor not\b|\bno matter\b|\bno\.(?= ?\d)|\b(?:e\.g|i\.e)\b|\bone(?: of|'s)\b/gi,
    ' ',
  ],
  [/\b(?:keeps?|stops?) ((?:\w+ ){1,3})from (?=\w+ing\b)/gi, '$1 not '],
  [/\btwice\b/gi, '2 times'],
  [/\bonce(?= (?:a|an|per|every|each)\b|[.,;]|$)/gi, '1 time'],
  [
    /(?:なければ|なくては|ないと)(?:な[らり]|いけ)(?:ない|ません)|[だの][けみ](?:では?|なら)(?:なく|ず)|かもしれ(?:ない|ません)|に(?:も)?かかわらず/g,
    '、',
  ],
  [/(?<=少|危)な(?=[いくか])|(?<=必)ず|まず/g, ''],
  [/(?<=対象|範囲)外/g, 'でない'],
  [/毎(?=[日週月年])/g, ''],
];

const ENGLISH_NEGATION =
  /^(?:not?|never|none|nothing|nobody|neither|hardly|seldom|cannot|without|lack(?:s|ing)?|(?:avoid|prevent)(?:s|ed|ing)?|\w+n't)$/;
const JAPANESE_NEGATION = /ない|なかっ|なく|なけれ|ません|なし|^ず|[せれらわかきさたまえ]ず/;
const NEGATING_PREFIX = /^(?:[不非未無](?![効料満来常線限])|(?=不可))/;
const CLAUSE_BREAK =
  /^(?:[,;:()—|、。]|and|or|but|because|so|which|who|while|whereas|although|though|if|unless|when|where)$/;
const SUPPOSITION = /^(?:if|unless|whether)$/;
/** Japanese has no capitals, but a title or an ending such as "prefecture" shows a name. */
const HONORIFIC = /^(?:さん|さま|くん|ちゃん)/;
const NAME_ENDING =
  /(?<=\p{sc=Han}{2})(?:[氏様君県府市町村区郡省庁部課社山川湖島駅寺城港]|大学|銀行|病院|教授|博士|社長|部長|課長)$/u;
const INFLECTION = /^(?:す[るれ]|し|さ[れせ]|でき)/;
const OKURIGANA = /^(?![はがをにのとでもへやだ]|から|より)\p{sc=Hiragana}/u;
const JAPANESE_BREAK = /ので|ため|ますが|ですが|けれど|ながら/;
const LINK = /^(?:[,、・/]|and|or|to|from|by|of|in|on|at|for|with|than|into)$/;
export const LIST_LINK = /[,、・/とや]|and|(?<!f)or/;
const PARTICLE = /(?:から|まで|より|[をにとやの])$/;
const IDENTIFIER = /[\d_]|\w\.\w|\p{Ll}\p{Lu}|\p{Lu}{2}/u;
/** How many words a negation reaches: forwards in English, backwards in Japanese. */
const REACH = { forwards: 3, backwards: 2 };
const LIST_ITEM_WORDS = 2;

const LETTERS = `[[\\p{L}\\p{N}\\p{M}]--[${JAPANESE}]]+`;
const token = new RegExp(
  [
    QUANTITY,
    `(?<latin>${LETTERS}(?:(?:[.']|_+|-(?=\\d))${LETTERS}){0,32})`,
    `(?<content>\\p{sc=Han}(?:(?!(?<![統同唯])${KANJI_QUANTITY})\\p{sc=Han}){0,31}|[\\p{sc=Katakana}ー]{2,40})`,
    '(?<grammar>\\p{sc=Hiragana}+)',
    '[,;:\\(\\)—\\|、。・\\/]',
  ].join('|'),
  'giv',
);
const segmenter = new Intl.Segmenter('ja', { granularity: 'word' });

class Reader {
  readonly words: Word[] = [];
  private clause: Clause = { negations: 0, words: [] };
  private link = '';
  private reach = 0;
  private opening = true;

  add(text: string, kind: Word['kind'], sense: Sense & Pick<Word, 'unit' | 'inflected'>): void {
    const { words, clause, link } = this;
    const word = {
      ...sense,
      text,
      kind,
      clause,
      link,
      negated: this.reach-- > 0,
      among: words,
      at: words.length,
    };
    words.push(word);
    clause.words.push(word);
    this.link = '';
    this.opening = false;
  }

  endClause(): void {
    const { words, negations } = this.clause;
    const [first] = words;
    if (!first) return;
    // The C of "not A, B or C" shares the negation.
    if (negations === 0 && words.length <= LIST_ITEM_WORDS && /,|or/.test(first.link)) {
      this.clause.negations = this.words[first.at - 1]?.clause.negations ?? 0;
    }
    this.clause = { negations: 0, words: [] };
    this.reach = 0;
  }

  latin(text: string): void {
    const bare = text.replace(/'s$|(?<=\p{Lu}{2})s$/u, '');
    const lower = bare.toLowerCase();
    const sense = senseOf(lower);
    if (CLAUSE_BREAK.test(lower)) this.endClause();
    if (SUPPOSITION.test(lower)) this.clause.supposes = true;
    if (LINK.test(lower)) this.link += lower;
    else if (ENGLISH_NEGATION.test(lower)) {
      this.clause.negations++;
      this.reach = REACH.forwards;
    } else if (sense && /[\p{L}\p{N}]/u.test(lower)) {
      if (/[\d_.]/.test(lower)) this.add(bare, 'identifier', { key: lower.replace(/^v(?=\d)|-/g, '') });
      else if (IDENTIFIER.test(bare)) this.add(bare, 'identifier', sense);
      else this.add(bare, /^\p{Lu}/u.test(bare) && !this.opening ? 'name' : 'plain', sense);
    } else if (/^[B-HJ-Z]$/.test(bare) || (bare === 'A' && !this.opening))
      this.add(bare, 'name', { key: lower });
    this.opening = text === ':';
  }

  /** `following` is the start of what comes after the run. */
  content(run: string, following: string): void {
    const nameEnd = HONORIFIC.test(following) ? run.length : (NAME_ENDING.exec(run)?.index ?? 0);
    const inflected = INFLECTION.test(following) || (run.length === 1 && OKURIGANA.test(following));
    // The 未 of 未使用の休暇 describes a thing, and denies nothing that the clause says.
    const describes = /^[のな]/.test(following);
    for (const { segment, index } of segmenter.segment(run)) {
      const word = segment.replace(NEGATING_PREFIX, '').replace(/(?<=...)ー$/, '');
      if (word === '可' || segment === '不可能') this.negateBackwards();
      else if (NEGATING_PREFIX.test(segment) && !describes) {
        this.clause.negations++;
        this.reach = 1;
      }
      const sense = word && word !== '可' ? senseOf(word === '要' ? '必要' : word) : undefined;
      if (describes && NEGATING_PREFIX.test(segment) && word !== '可')
        this.add(segment, 'plain', { key: segment, reverses: sense?.key });
      else if (sense) this.add(segment, index < nameEnd ? 'name' : 'plain', { ...sense, inflected });
    }
  }

  grammar(run: string): void {
    if (JAPANESE_NEGATION.test(run)) this.negateBackwards();
    if (JAPANESE_BREAK.test(run)) this.endClause();
    this.link += PARTICLE.exec(run)?.[0] ?? '';
  }

  private negateBackwards(): void {
    this.clause.negations++;
    for (const word of this.clause.words.slice(-REACH.backwards)) word.negated = true;
  }
}

/** The fact-bearing words of one sentence of plain text, in order. */
export function readWords(sentence: string): Word[] {
  const text = REWORDINGS.reduce((sofar, [phrase, plain]) => sofar.replace(phrase, plain), fold(sentence));
  const reader = new Reader();
  for (const { 0: written, index, groups = {} } of text.matchAll(token)) {
    const { amount, currency, unit, content, grammar } = groups;
    if (amount) reader.add(written, 'number', readQuantity(amount, currency ?? unit));
    else if (content) reader.content(content, text.slice(index + written.length, index + written.length + 3));
    else if (grammar) reader.grammar(grammar);
    else reader.latin(written);
  }
  reader.endClause();
  return reader.words;
}

export function isListed({ link, among, at }: Word): boolean {
  return LIST_LINK.test(link) || LIST_LINK.test(among[at + 1]?.link ?? '');
}

export function keysOf(words: readonly Word[]): Set<string> {
  return new Set(words.map(({ key }) => key));
}
