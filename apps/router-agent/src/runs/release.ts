import { withChanges, type Caller, type Tuning } from '@shirabe/contracts';
import { tuningChanges, type Database } from '@shirabe/database';

/** Worked out anew for each attempt and never stored, as a learned prompt may be erased, and differs by caller. */
export async function tuningUnder(
  db: Database,
  { tuning, release }: { tuning: Tuning; release?: string },
  caller: Caller,
): Promise<Tuning> {
  return release === undefined ? tuning : withChanges(tuning, await tuningChanges(db, release, caller));
}
