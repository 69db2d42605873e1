import type { CheckRequest, Claim } from '@shirabe/contracts';
import { languageOf, plainText } from '@shirabe/language';
import { findDroppedProviso } from './connections.ts';
import { type Excerpt, type Finding, passed, refused } from './finding.ts';
import { compareAcrossLanguages } from './foreign.ts';
import { statesNothing, withoutFraming } from './framing.ts';
import { compare } from './overlap.ts';
import { findQuote } from './quotes.ts';
import { addresses } from './relevance.ts';
import { closestSentences, flatten, readSource, type Sentence, type Source, supportOf } from './sources.ts';
import type { Standard } from './weighing.ts';
import { keysOf, readWords, type Word } from './words.ts';
import { checkYesOrNo, readYesOrNo } from './yes-no.ts';

export interface Examination {
  findings: Finding[];
  /** Undefined when only a model can tell. */
  relevant: boolean | undefined;
}

/** The sentences that a model says back a claim. */
export interface Backing {
  at: number;
  excerpts: Excerpt[];
}

const PASSAGE_MARGIN = 600;

interface Setting {
  sources: Source[];
  question: Word[];
  asked: Set<string>;
  standard: Standard;
}

/** "It is free." rests on one word, so the source must say that word of what the question asks about. */
function isTooVague(statement: string, words: readonly Word[], cited: Source[], asked: Set<string>): boolean {
  const [only, second] = words;
  if (!only || second) return !only;
  const hasSubject = ({ keys }: Sentence): boolean =>
    [...keys].some((key) => key !== only.key && asked.has(key));
  return /^(?:it|they|this|that)\b/i.test(statement) && !closestSentences(words, cited).some(hasSubject);
}

function checkStatement(written: string, cited: Source[], { sources, asked, standard }: Setting): Finding {
  const plain = flatten(plainText(written));
  const statement = withoutFraming(plain, sources.length);
  const words = readWords(statement);
  const quoted = /[\p{L}\p{N}]/u.test(written) ? findQuote(written.trim(), plain, cited) : undefined;
  if (!quoted && statesNothing(statement, words, asked)) return passed(1, []);
  if (quoted) {
    const proviso = findDroppedProviso(statement, closestSentences(words, cited)[0]);
    return proviso ? refused(proviso) : passed(1, quoted);
  }
  if (isTooVague(statement, words, cited, asked))
    return refused('Say in full what the source says, and of what.');

  const finding = compare(words, cited, standard, statement, asked);
  const language = languageOf(statement);
  const foreign = cited.filter((source) => source.language !== language);
  // A claim that a source in its own language shares words with is judged by that source.
  const isSettled =
    finding.supported || (foreign.length < cited.length && finding.comparison?.support.length !== 0);
  return foreign.length === 0 || isSettled ? finding : compareAcrossLanguages(words, language, foreign);
}

function checkClaim({ text, cites }: Claim, setting: Setting): Finding {
  const { sources, question, standard } = setting;
  const invented = cites.find((index) => !sources[index]);
  if (invented !== undefined) return refused(`There is no source [${invented + 1}].`);
  const cited = cites.length > 0 ? sources.filter(({ index }) => cites.includes(index)) : sources;
  const reply = readYesOrNo(text);
  if (!reply) return checkStatement(text, cited, setting);
  const { finding, isContradicted } = checkYesOrNo(reply.isYes, question, cited, standard);
  if (!reply.rest) return finding;
  // What follows a "Yes," can be checked, so only a plain contradiction is held against it.
  const quoted = findQuote(text.trim(), '', cited);
  return quoted ? passed(1, quoted) : isContradicted ? finding : checkStatement(reply.rest, cited, setting);
}

function relevance(
  { claims, sources, question = '' }: CheckRequest,
  findings: readonly Finding[],
): boolean | undefined {
  const stating = claims.filter((_, at) => !findings[at]?.supported || findings[at].support.length > 0);
  if (!question.trim() || stating.length === 0) return true;
  const support = supportOf(findings.flatMap((finding) => finding.support));
  const backing = (margin: number): string =>
    support
      .map(({ source, start, end }) => {
        const { text = '', context = '' } = sources[source] ?? {};
        return `${context}\n${text.slice(Math.max(0, start - margin), end + margin)}`;
      })
      .join('\n');
  return addresses(question, stating.map(({ text }) => text).join('\n'), backing(0), backing(PASSAGE_MARGIN));
}

function settingOf({ sources, question = '', tuning }: CheckRequest, isLenient: boolean): Setting {
  const words = readWords(question);
  return {
    sources: sources.map(readSource),
    question: words,
    asked: keysOf(words),
    standard: { ...tuning.grading, isLenient },
  };
}

/** Everything that can be said of a request without a model. */
export function examine(request: CheckRequest, isLenient = false): Examination {
  const setting = settingOf(request, isLenient);
  const findings = request.claims.map((claim) => checkClaim(claim, setting));
  return { findings, relevant: relevance(request, findings) };
}

/** Passes each unsure claim that a model backed, unless it fails outright against the sentences pointed at. */
export function confirm(
  request: CheckRequest,
  first: readonly Finding[],
  backed: readonly Backing[],
  isLenient: boolean,
): Examination {
  const setting = settingOf({ ...request, sources: [] }, isLenient);
  const findings = [...first];
  for (const { at, excerpts } of backed) {
    if (excerpts.length === 0) continue;
    const sources = request.sources.map(({ context }, index) => {
      const own = excerpts.filter(({ source }) => source === index);
      return readSource({ text: own.map(({ text }) => text).join('\n\n'), context }, index);
    });
    const claim = { text: request.claims[at]?.text ?? '', cites: excerpts.map(({ source }) => source) };
    const finding = checkClaim(claim, { ...setting, sources });
    findings[at] =
      finding.supported || finding.excerpts
        ? passed(setting.standard.supported_at, supportOf(excerpts))
        : finding;
  }
  return { findings, relevant: relevance(request, findings) };
}
