import { withChanges, type Caller, type LearnedPrompt, type Tuning } from '@shirabe/contracts';
import { changesFor, type Database } from '@shirabe/database';

/** Worked out anew for each attempt and never stored, as a learned prompt may be erased, and differs by caller. */
export async function underRelease(
  db: Database,
  { tuning, release }: { tuning: Tuning; release?: string },
  caller: Caller,
): Promise<{ tuning: Tuning; learned: LearnedPrompt[] }> {
  if (release === undefined) return { tuning, learned: [] };
  const applying = await changesFor(db, release, caller);
  const learned = applying.flatMap(({ change, subject }) =>
    'signature' in change ? { change, subject } : [],
  );
  return {
    tuning: withChanges(
      tuning,
      applying.map(({ change }) => change),
    ),
    learned,
  };
}
