import type { Location, Range } from '@shirabe/contracts';
import { useStrings } from '../i18n/strings.ts';
import { strings } from './strings.ts';

const span = ({ first, last }: Range): string => (first === last ? `${first}` : `${first}–${last}`);

/** Where a passage stands in its document, such as "Retries · page 4". */
export function usePlaceName(): (title: string, location: Location) => string {
  const t = useStrings(strings);
  return (title, { heading, page, slide, sheet, rows, lines }) => {
    const headings = heading
      ?.split(' > ')
      .filter((one) => one !== title && one !== sheet)
      .join(' › ');
    const range = rows ? t.rows(span(rows)) : !headings && lines && t.lines(span(lines));
    return [headings, page && t.page(page), slide && t.slide(slide), sheet, range]
      .filter(Boolean)
      .join(' · ');
  };
}
