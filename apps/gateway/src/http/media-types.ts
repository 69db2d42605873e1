import type { OpenAPIObject } from '@nestjs/swagger';
import { NewDocuments } from '@shirabe/contracts';
import { z } from 'zod';

// Nest derives one JSON schema for a body or a reply. These routes take or give something else as well.

const binary = { type: 'string', format: 'binary' };
const text = (description: string) => ({ type: 'string', description });

const form = {
  type: 'object',
  description: 'Give a field once for all the files, or once for each in order.',
  required: ['file'],
  properties: {
    file: { type: 'array', items: binary },
    id: text("The file's name unless given."),
    title: text("The file's own unless given."),
    url: text('Where citations link to.'),
    source: text('The folder or repository that it came from.'),
    modified_at: text('ISO 8601.'),
    metadata: text('A JSON object.'),
    groups: text('Names with commas between them, or a JSON list.'),
    encoding: text('For a text file that is not UTF-8, such as shift_jis.'),
  },
};

/** The schema is of each event. */
const stream = (description: string) => ({
  'text/event-stream': { schema: { type: 'object', description, properties: { data: { type: 'string' } } } },
});
const events = stream('Numbered events: step, text, then run.');

export function addMediaTypes({ paths }: OpenAPIObject): void {
  const documents = '/v1/collections/{name}/documents';
  Object.assign(paths[documents]?.post ?? {}, {
    requestBody: {
      required: true,
      content: {
        'application/json': { schema: z.toJSONSchema(NewDocuments, { io: 'input' }) },
        'multipart/form-data': { schema: form },
      },
    },
  });

  const replies = [
    [paths['/v1/ask']?.post, events],
    [paths['/v1/chat/completions']?.post, stream('Completion chunks, then [DONE].')],
    [paths['/mcp']?.post, stream('JSON-RPC messages.')],
    [paths['/v1/agents/{name}/runs']?.post, events],
    [paths['/v1/runs/{id}/resume']?.post, events],
    [paths['/v1/threads/{id}/fork']?.post, events],
    [paths['/v1/runs/{id}/events']?.get, events],
    [
      paths[`${documents}/{id}/file`]?.get,
      { 'application/octet-stream': { schema: binary }, 'text/plain': { schema: binary } },
    ],
  ] as const;
  for (const [operation, content] of replies) {
    const reply = operation?.responses['200'];
    if (reply && 'description' in reply)
      Object.assign(reply, { content: { ...('content' in reply && reply.content), ...content } });
  }
}
