import { parseOrRefuse } from '@shirabe/contracts';
import { readCursor } from '@shirabe/database';
import { z } from 'zod';

const Place = z.string().regex(/^\d{1,9}(?: [\da-f-]+)?$/, 'must be the next_cursor of an earlier page');

/** A place in a thread: a turn, and for its history a checkpoint in that turn. With no cursor, past the end. */
export function readPlace(cursor: string | undefined): { turn: number; checkpointId: string } {
  const [turn, checkpointId = ''] = parseOrRefuse(Place, readCursor(cursor) ?? '999999999', 'cursor').split(
    ' ',
  );
  return { turn: Number(turn), checkpointId };
}
