import { styleText } from 'node:util';
import wrapAnsi from 'wrap-ansi';

const WIDEST = 100;

/** Text from a document, a file name or a model, without the control characters that would command the terminal. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Colour only where someone is looking. */
export function styled(style: Parameters<typeof styleText>[0], text: string): string {
  return styleText(style, text, { stream: process.stdout });
}

/** Wraps to the terminal under a hanging indent. Piped output keeps its lines whole, for grep. */
export function indented(lead: string, text: string, leadWidth = lead.length): string {
  const width = Math.max(20, Math.min(process.stdout.columns, WIDEST) - leadWidth);
  const lines = process.stdout.isTTY ? wrapAnsi(text, width, { hard: true }) : text;
  return lead + lines.replaceAll('\n', `\n${' '.repeat(leadWidth)}`);
}

export function oneLine(text: string, most: number): string {
  const line = inert(text).replace(/\s+/g, ' ').trim();
  return line.length > most ? `${line.slice(0, most - 1).toWellFormed()}…` : line;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

export function print(text = ''): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** For what is not the command's result. */
export function tell(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}
