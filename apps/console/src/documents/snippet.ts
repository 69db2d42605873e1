/** A passage as running text for a list, without its headings, its emphasis or a table's rules. */
export function snippetOf(text: string): string {
  const plain = text
    .replace(/^#+ .*|^[|: -]+$|[*`]/gm, '')
    .replace(
      /^\|.*/gm,
      (row) =>
        `${row
          .split('|')
          .map((cell) => cell.trim())
          .filter(Boolean)
          .join(' · ')};`,
    )
    .trim();
  return plain || text;
}
