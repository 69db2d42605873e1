import { coverageOf, MOST_CLOSEST } from './coverage.ts';
import { excerptsOf, type Finding, refused } from './finding.ts';
import { findObjection, unmentioned } from './objections.ts';
import { signalsOf } from './signals.ts';
import { type Source, supportOf } from './sources.ts';
import { type Standard, weigh } from './weighing.ts';
import type { Word } from './words.ts';

/** Compares a claim's words with those of the sentences closest to it. `asked` holds the question's. */
export function compare(
  words: readonly Word[],
  sources: readonly Source[],
  standard: Standard,
  statement = '',
  asked: ReadonlySet<string> = new Set(),
): Finding {
  const coverage = coverageOf(words, sources);
  const { closest, evidence, uncovered, fresh } = coverage;
  const objection =
    evidence.length > 0 ? findObjection({ words, statement, coverage, sources, asked }) : undefined;
  if (objection?.kind === 'veto') return refused(objection.text);
  const missing = fresh.length > 0 ? fresh : uncovered;
  return weigh(
    {
      statement,
      signals: signalsOf(coverage, objection, asked),
      objection,
      lack:
        evidence.length === 0
          ? 'The source says nothing of this.'
          : missing.length > 0
            ? unmentioned(missing)
            : 'The source does not say this in any one place.',
      support: supportOf(evidence),
      excerpts: excerptsOf([...new Set([...evidence, ...closest])].slice(0, MOST_CLOSEST)),
    },
    standard,
  );
}
