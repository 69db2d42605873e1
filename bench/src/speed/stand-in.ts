import { setTimeout } from 'node:timers/promises';
import { questionKeywords, sentences, terms, withMarkers } from '@shirabe/language';
import {
  startChatServer,
  type ChatRequest,
  type ChatServer,
  type Scripted,
} from '@shirabe/testing/chat-server';

/** The collection that a question belongs to. No real model chooses this well, which flatters whoever asks. */
export type Oracle = (question: string) => string;

/** What stands between two marks of a prompt, or from the first to the end. */
function between(text: string, from: string, to?: string): string {
  const start = text.indexOf(from);
  if (start < 0) throw new Error(`The prompt lacks ${JSON.stringify(from)}.`);
  return text.slice(start + from.length, to ? text.lastIndexOf(to) : undefined).trim();
}

function field(text: string, name: string): string {
  return between(text, `<${name}>`, `</${name}>`);
}

/** Every system's answer: the sentence of its passages that holds most of the question's keywords. */
function bestSentence(question: string, passages: string[]): { text: string; passage: number } {
  const asked = new Set(questionKeywords(question));
  let best = { text: '', passage: 0, shared: -1 };
  for (const [passage, whole] of passages.entries()) {
    for (const { start, end } of sentences(whole)) {
      const text = whole.slice(start, end);
      const shared = asked.intersection(new Set(terms(text))).size;
      if (shared > best.shared) best = { text, passage, shared };
    }
  }
  return best;
}

function toShirabe(schemaName: string | undefined, prompt: string, oracle: Oracle): Scripted {
  const question = field(prompt, 'question');
  if (schemaName === 'router') return JSON.stringify({ collections: [oracle(question)] });
  // It knows no other words and vouches for nothing, so these calls cost their time and gain nothing.
  if (schemaName === 'rewriter') return JSON.stringify({ queries: [] });
  if (schemaName === 'judge') return JSON.stringify({ verdicts: [], relevant: true });
  if (schemaName) throw new Error(`The stand-in has no reply for ${schemaName}.`);
  const lines = field(prompt, 'passages').split('\n');
  const { text, passage } = bestSentence(
    question,
    lines.map((line) => line.replace(/^\[\d+\] .*?: /, '')),
  );
  return { chunks: [withMarkers(text, [Number.parseInt(lines[passage]?.slice(1) ?? '')])] };
}

function toUsualGraph(hasTools: boolean, prompt: string, oracle: Oracle): Scripted {
  if (!hasTools) {
    return {
      message: { content: bestSentence(field(prompt, 'question'), [field(prompt, 'passages')]).text },
    };
  }
  const call = { name: oracle(prompt), arguments: JSON.stringify({ query: prompt }) };
  return { message: { content: null, tool_calls: [{ id: 'call', type: 'function', function: call }] } };
}

function toLlamaIndex(prompt: string, oracle: Oracle): Scripted {
  const RULE = '---------------------';
  const listed = between(prompt, RULE, RULE);
  if (prompt.startsWith('Context information')) {
    const question = between(prompt, '\nQuery: ', '\nAnswer:');
    return { message: { content: bestSentence(question, [listed]).text } };
  }
  const wanted = oracle(between(prompt, "to the question: '", "'\n"));
  const choice = listed.split('\n\n').findIndex((line) => line.includes(`) ${wanted}: `)) + 1;
  return { message: { content: JSON.stringify([{ choice, reason: 'It holds the answer.' }]) } };
}

function reply({ body, schemaName }: ChatRequest, oracle: Oracle): Scripted {
  const prompt = body.messages.at(-1)?.content ?? '';
  if (body.model === 'usual-graph') return toUsualGraph('tools' in body, prompt, oracle);
  return body.model === 'llamaindex' ? toLlamaIndex(prompt, oracle) : toShirabe(schemaName, prompt, oracle);
}

/** A chat model that takes the same time over every call. A system asks for the model of its own name. */
export function startStandIn(callMs: number, oracle: Oracle): Promise<ChatServer> {
  return startChatServer(async (request) => {
    const due = setTimeout(callMs);
    const scripted = reply(request, oracle);
    await due;
    return scripted;
  });
}
