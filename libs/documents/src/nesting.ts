import { ShirabeError } from '@shirabe/contracts';

/** How deep HTML elements, and JSON and YAML values, may nest. Browsers stop at the same depth. */
export const DEEPEST_NESTING = 512;

export function checkNesting(depth: number): void {
  if (depth <= DEEPEST_NESTING) return;
  throw new ShirabeError(
    'too_large',
    `The file nests more than ${DEEPEST_NESTING} levels deep, which is the limit. Flatten it, or save it as plain text.`,
  );
}
