/** Of vectors of unit length. */
export function cosine(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);
}

export function normalise(values: ArrayLike<number>): Float32Array {
  const exact = Float64Array.from(values);
  const length = Math.sqrt(exact.reduce((sum, value) => sum + value * value, 0));
  return Float32Array.from(exact, (value) => value / length);
}

export interface Part {
  vector: Float32Array;
  weight: number;
}

/** The vector of a text that was read in parts. A text of one part keeps its vector bit for bit. */
export function meanOf(parts: Part[]): Float32Array {
  const [first] = parts;
  if (first && parts.length === 1) return first.vector;
  return normalise(
    Array.from({ length: first?.vector.length ?? 0 }, (_, at) =>
      parts.reduce((sum, { vector, weight }) => sum + weight * (vector[at] ?? 0), 0),
    ),
  );
}
