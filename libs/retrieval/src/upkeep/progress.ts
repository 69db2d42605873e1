import type { Choice } from '../indexes/choice.ts';

/** Of the index that the settings ask for. */
export function progressOf({ wanted, whole }: Choice<unknown>): 'absent' | 'filling' | 'whole' {
  if (wanted === undefined) return 'absent';
  return wanted === whole ? 'whole' : 'filling';
}
