import { useLanguage, type Language } from './strings.ts';

export interface Format {
  number: (value: number) => string;
  /** Of a share from 0 to 1. */
  percent: (share: number) => string;
  duration: (ms: number) => string;
  date: (time: string) => string;
  dateTime: (time: string) => string;
  /** Such as "5 minutes ago". */
  ago: (time: string) => string;
}

const UNITS = [
  ['year', 365 * 86_400_000],
  ['month', 30 * 86_400_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

function formatIn(language: Language): Format {
  const relative = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
  const inUnit = (value: number, unit: string, maximumFractionDigits: number): string =>
    value.toLocaleString(language, { style: 'unit', unit, maximumFractionDigits });
  return {
    number: (value) => value.toLocaleString(language),
    percent: (share) => share.toLocaleString(language, { style: 'percent' }),
    duration: (ms) => (ms < 1000 ? inUnit(ms, 'millisecond', 0) : inUnit(ms / 1000, 'second', 1)),
    date: (time) => new Date(time).toLocaleDateString(language, { dateStyle: 'medium' }),
    dateTime: (time) => new Date(time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' }),
    ago(time) {
      const ms = Date.parse(time) - Date.now();
      const [unit, size] = UNITS.find(([, size]) => Math.abs(ms) >= size) ?? ['second', Infinity];
      return relative.format(Math.trunc(ms / size), unit);
    },
  };
}

const formats = { en: formatIn('en'), ja: formatIn('ja') };

export function useFormat(): Format {
  return formats[useLanguage()];
}
