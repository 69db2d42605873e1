/** The offset at which each line of a text starts. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

/** Of the lines or other stretches with these starts, the index of the one that holds an offset. */
export function lineAt(starts: readonly number[], offset: number): number {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if ((starts[middle] ?? Infinity) <= offset) low = middle;
    else high = middle;
  }
  return low;
}

export function countLineBreaks(text: string): number {
  return lineStarts(text).length - 1;
}

/** The number of each line of a text that stands in its file as it is. */
export function lineNumbers(text: string, first = 1): number[] {
  return lineStarts(text).map((_, index) => first + index);
}
