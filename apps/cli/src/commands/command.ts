import { InvalidArgumentError, type Command } from 'commander';
import type { CliSettings } from '../settings/settings.ts';

export interface CommandContext {
  /** Read when a command runs, so that --help works whatever the settings are. */
  settings: () => CliSettings;
  signal: AbortSignal;
}

/** Adds one command to the program. */
export type Register = (program: Command, context: CommandContext) => void;

export const JSON_OPTION = ['--json', 'print JSON'] as const;

/** For an option that may be repeated, or hold names with commas between them. */
export function names(value: string, earlier: string[] = []): string[] {
  const given = value
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);
  if (given.length === 0) throw new InvalidArgumentError('Give at least one name.');
  return [...earlier, ...given];
}

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}
