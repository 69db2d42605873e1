/** What programs write as the title when the author gave none. */
const PLACEHOLDER =
  /^(?:\(?(?:untitled|anonymous|unspecified)\)?(?: document)?|(?:title|document|slide|book|presentation) ?\d*|無題|スライド ?\d+|(?:powerpoint|word) (?:presentation|document|プレゼンテーション)|microsoft \w+ - .*|about:blank|.*\.(?:docx?|xlsx?|pptx?|pdf|dvi|tex|indd|html?|rtf|txt|odt))$/i;

/** The title in a file's properties, unless it says nothing of the text. */
export function statedTitle(title: unknown): string | undefined {
  const text = typeof title === 'string' ? title.trim() : '';
  return /\p{L}/u.test(text) && !text.includes('\ufffd') && !PLACEHOLDER.test(text) ? text : undefined;
}
