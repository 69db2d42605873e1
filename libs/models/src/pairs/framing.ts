/** The special tokens that a model wants before, between and after the two texts of a pair. */
export interface Frame {
  head: number[];
  middle: number[];
  tail: number[];
  /** The token type of the second text and the tail. */
  secondType: number;
}

export interface Encoded {
  ids: number[];
  types: number[];
}

/** Cuts the longer text first. The library's own truncation cuts off the closing token, which the model was trained to see. */
export function framed(first: number[], second: number[], frame: Frame, window: number): Encoded {
  const room = window - frame.head.length - frame.middle.length - frame.tail.length;
  const kept = first.slice(0, Math.max(room - second.length, Math.floor(room / 2)));
  const front = [...frame.head, ...kept, ...frame.middle];
  const back = [...second.slice(0, room - kept.length), ...frame.tail];
  return { ids: [...front, ...back], types: [...front.map(() => 0), ...back.map(() => frame.secondType)] };
}

/** Past this, a batch is no quicker for each token. */
const BATCH_TOKENS = 512;
const MOST_PADDING = 1.15;

/** Groups rows of like length, so that little time goes on padding. Each batch begins with its longest. */
export function batchesByLength<Row extends Encoded>(rows: readonly Row[]): Row[][] {
  const batches: Row[][] = [];
  for (const row of rows.toSorted((a, b) => b.ids.length - a.ids.length)) {
    const batch = batches.at(-1) ?? [];
    const width = batch[0]?.ids.length ?? Infinity;
    if (width <= row.ids.length * MOST_PADDING && width * (batch.length + 1) <= BATCH_TOKENS) batch.push(row);
    else batches.push([row]);
  }
  return batches;
}
