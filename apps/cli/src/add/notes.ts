import type { JobFailure } from '@shirabe/contracts';
import { count, oneLine, styled } from '../output/terminal.ts';
import { reasons, type LeftOut } from '@shirabe/documents/screening';

/** What `add` and `sync` both tell about the files that did not simply go in. */
export interface Notes {
  failures: JobFailure[];
  /** What was left out of documents that were added. */
  warnings: JobFailure[];
  /** Files in folders whose format Shirabe doesn't read. */
  skipped: string[];
  left_out: LeftOut[];
}

const LISTED = 20;

function listed(heading: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  const more = lines.length > LISTED ? [`and ${lines.length - LISTED} more; --json lists them all`] : [];
  return [heading, ...[...lines.slice(0, LISTED), ...more].map((line) => `  ${oneLine(line, 600)}`)];
}

export function describeNotes({ failures, warnings, skipped, left_out }: Notes): string[] {
  const explained = new Set(left_out.map(({ path }) => path));
  const unread = skipped.filter((path) => !explained.has(path));
  const secretsFirst = left_out.toSorted(
    (a, b) => Number(b.reason === 'secret') - Number(a.reason === 'secret'),
  );
  const line = ({ id, detail }: JobFailure): string => `${id}: ${detail}`;
  return [
    ...listed(`Skipped ${count(unread.length, 'file')} of a kind that Shirabe doesn't read:`, unread),
    ...listed(
      `Left out ${left_out.length}:`,
      secretsFirst.map(({ path, reason }) => `${path} ${reasons[reason]}`),
    ),
    ...listed(styled('yellow', `${count(warnings.length, 'warning')}:`), warnings.map(line)),
    ...listed(styled('red', `${failures.length} failed:`), failures.map(line)),
  ];
}
