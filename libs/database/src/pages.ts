import { ShirabeError, type Page } from '@shirabe/contracts';

/** A cursor is the sort key of the last item given, so a list stays whole while rows come and go. */
export function toPage<Row>(rows: Row[], limit: number, keyOf: (row: Row) => string): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit),
    next_cursor: last === undefined ? null : Buffer.from(`>${keyOf(last)}`).toString('base64url'),
  };
}

export function readCursor(cursor: string | undefined): string | undefined {
  if (!cursor) return undefined;
  const key = Buffer.from(cursor, 'base64url').toString();
  if (key.startsWith('>')) return key.slice(1);
  throw new ShirabeError('invalid_request', 'cursor: must be the next_cursor of an earlier page');
}

interface Dated {
  created_at: string;
  id: string;
}

/** The key of a list that runs newest first. */
export function timeKey({ created_at, id }: Dated): string {
  return `${created_at} ${id}`;
}

export function readTimeCursor(cursor: string | undefined): Dated {
  const [created_at = '9999', id = ''] = readCursor(cursor)?.split(' ') ?? [];
  return { created_at, id };
}
