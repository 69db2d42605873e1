import { parseOrRefuse, Question, ShirabeError, type AskRequest, type Turn } from '@shirabe/contracts';
import { withoutFooter } from './footer.ts';
import type { ChatMessage } from './protocol.ts';
import { hasAttachedContext } from './open-webui.ts';

// A follow-up needs only the latest turns. These also keep the request well inside one message.
const TURNS_KEPT = 20;
const TURN_CHARACTERS = 4000;

export function textOf({ content }: ChatMessage): string {
  return Array.isArray(content) ? content.flatMap(({ text }) => text ?? []).join('\n') : (content ?? '');
}

/** An answer that ignored an attachment would seem to be about it. */
function refuseAttachments(message: ChatMessage): void {
  const parts = Array.isArray(message.content) ? message.content : [];
  const other = parts.find(({ text }) => typeof text !== 'string')?.type.slice(0, 40);
  if (other === undefined && !hasAttachedContext(textOf(message))) return;
  throw new ShirabeError(
    'invalid_request',
    `Shirabe answers from its collections, and can't read an attachment (${other ?? 'file'}). Ask without it, or add the file to a collection.`,
  );
}

function toTurns(message: ChatMessage): Turn[] {
  const { role } = message;
  if (role !== 'user' && role !== 'assistant') return [];
  const text = role === 'assistant' ? withoutFooter(textOf(message)) : textOf(message);
  const content = text.trim().slice(0, TURN_CHARACTERS).toWellFormed();
  return content === '' ? [] : [{ role, content }];
}

/** The last user message is the question, and what was said before it is the history. */
export function readConversation(messages: ChatMessage[]): Pick<AskRequest, 'question' | 'history'> {
  const at = messages.findLastIndex(({ role }) => role === 'user');
  const asked = messages[at];
  if (!asked) throw new ShirabeError('invalid_request', 'messages: must hold a user message, to be answered');
  refuseAttachments(asked);
  return {
    question: parseOrRefuse(Question, textOf(asked), 'The last user message'),
    history: messages.slice(0, at).flatMap(toTurns).slice(-TURNS_KEPT),
  };
}
