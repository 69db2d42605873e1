/** `discard` says that all the text so far was the model's reasoning. */
export type Written = { text: string } | { discard: true };

const OPEN = '<think>';
const CLOSE = '</think>';
const TAG = /(<\/?think>)/;

/** Where a tag may have begun that the next chunk would complete. */
function unfinishedTagAt(text: string): number {
  const at = text.lastIndexOf('<');
  const tail = text.slice(at);
  const begun = at >= 0 && [OPEN, CLOSE].some((tag) => tag !== tail && tag.startsWith(tail));
  return begun ? at : text.length;
}

/** Some chat templates put the opening tag in the prompt, so that only the closing one shows what came before it. */
export async function* withoutThinking(chunks: AsyncIterable<string>): AsyncIterable<Written> {
  let held = '';
  let thinking = false;
  let started = false;
  for await (const chunk of chunks) {
    const pending = held + chunk;
    const cut = unfinishedTagAt(pending);
    held = pending.slice(cut);
    for (const piece of pending.slice(0, cut).split(TAG)) {
      if (piece === OPEN) thinking = true;
      else if (piece === CLOSE) {
        if (!thinking) {
          started = false;
          yield { discard: true };
        }
        thinking = false;
      } else if (!thinking) {
        const text: string = started ? piece : piece.trimStart();
        started ||= text !== '';
        if (text) yield { text };
      }
    }
  }
  if (held && !thinking) yield { text: held };
}
