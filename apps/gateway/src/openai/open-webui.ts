// Open WebUI sends its own chores to the chat's model, as user messages that start with this heading.
const TASK = '### Task:\n';
const HISTORY = '\n<chat_history>\n';
const TITLE_CHARACTERS = 60;

function titleOf(history: string): string {
  const asked = /^USER: (.*)/m.exec(history)?.[1]?.trim() ?? '';
  return asked.length > TITLE_CHARACTERS ? `${asked.slice(0, TITLE_CHARACTERS - 1).toWellFormed()}…` : asked;
}

/**
 * The reply to a request for a chat's title, tags, follow-ups, search queries or a completion, each known by the
 * JSON key that it asks for. Searching the documents for its prompt would cost a run and give nothing.
 */
export function taskReply(message: string): string | undefined {
  const historyAt = message.startsWith(TASK) ? message.indexOf(HISTORY) : -1;
  if (historyAt < 0) return undefined;
  const key = /"(title|tags|follow_ups|queries|text)":/.exec(message.slice(0, historyAt))?.[1];
  if (key === undefined) return undefined;
  if (key === 'title') return JSON.stringify({ title: titleOf(message.slice(historyAt)) });
  return JSON.stringify({ [key]: key === 'text' ? '' : [] });
}

/** Open WebUI puts attached files before the question: as a list, or as their text inside a prompt. */
export function hasAttachedContext(message: string): boolean {
  return (
    message.startsWith('<attached_files>\n') ||
    (message.startsWith(TASK) && message.includes('\n<context>\n'))
  );
}
