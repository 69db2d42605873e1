import type { Pending } from '@shirabe/contracts';
import { indented, inert } from './terminal.ts';

/** JSON in which nothing is hidden: what a terminal would drop, obey or reorder is written as an escape. */
export function visibleJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[^\P{C}\n]|[\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    (hidden) => hidden.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

/** All of it, never cut short or wrapped: this is what is being approved. */
export function showPending({ tool, destination, input, detail }: Pending): string {
  return [
    indented('', inert(detail)),
    `  Tool   ${inert(tool)}`,
    `  To     ${inert(destination)}`,
    `  Sends  ${visibleJson(input, 2).replaceAll('\n', `\n${' '.repeat(9)}`)}`,
  ].join('\n');
}
