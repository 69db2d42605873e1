import type { Call } from '@shirabe/messaging';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { sendEventStream } from '../http/event-stream.ts';
import type { RunsService } from '../runs/runs.service.ts';
import type { Services } from '../services.ts';
import { endingOf, fixedReply, headOf, piecesOf, toChunks, toCompletion } from './completion.ts';
import { readConversation, textOf } from './conversation.ts';
import { collectionsOf, findModel } from './models.ts';
import { taskReply } from './open-webui.ts';
import type { ChatRequest } from './protocol.ts';

/** The headers are the caller's to forge, but the links that they shape go only to that caller. */
function addressOf({ headers, host }: FastifyRequest): string {
  return `${headers['x-forwarded-proto'] === 'https' ? 'https' : 'http'}://${host}`;
}

/** Answers a chat's last question with a run on a thread of its own: the client holds the conversation. */
export async function completeChat(
  { db, settings }: Services,
  runs: RunsService,
  { messages, stream, stream_options, ...request }: ChatRequest,
  call: Call,
  reply: FastifyReply,
): Promise<void> {
  const model = await findModel(db, call.caller, request.model);
  const withUsage = stream_options?.include_usage ?? false;

  const last = messages.at(-1);
  const chore = last && taskReply(textOf(last));
  if (chore) {
    const { head, ending } = fixedReply(chore, model.id);
    if (stream) await sendEventStream(reply, toChunks(head, [ending], withUsage));
    else await reply.send(toCompletion(head, ending));
    return;
  }

  const run = await runs.start(
    { ...readConversation(messages), collections: collectionsOf(model), stream: Boolean(stream) },
    call,
  );
  const head = headOf(run, model.id);
  const base = settings.public_url?.replace(/\/$/, '') ?? addressOf(reply.request);
  reply.header('location', `/v1/runs/${run.run_id}`);
  if (stream)
    await sendEventStream(reply, toChunks(head, piecesOf(runs.events(run.run_id, 0, call), base), withUsage));
  else await reply.send(toCompletion(head, endingOf(await runs.ended(run, call), base)));
}
