import { expect, test } from '@jest/globals';
import { ConfigFile, noUsage } from '@shirabe/contracts';
import { readMarkers } from '@shirabe/language';
import type { ChatMessage } from '@shirabe/models';
import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { z } from 'zod';
import { compose } from './composer.ts';
import { fillInput } from './decider.ts';
import { declaredRole } from './declared.ts';
import { inertMarkdown } from './markdown.ts';
import { takeProse } from './prose.ts';
import { reporter } from './reporter.ts';

const role = declaredRole(
  'helper',
  ConfigFile.parse({ agents: { a: { description: 'Helps.', instructions: 'Help.' } } }).agents.a,
);
const nothing = { turns: [], steps: [], passages: [] };

function modelThatSays(reply: object) {
  const asked: { messages: ChatMessage[]; schema: unknown }[] = [];
  async function* stream(messages: ChatMessage[], _, { jsonSchema }) {
    asked.push({ messages, schema: jsonSchema.schema });
    yield JSON.stringify(reply);
  }
  return {
    asked,
    chat: { name: 'fake', maxInputTokens: 1500, stream },
    call: { signal: new AbortController().signal, usage: noUsage() },
  };
}

test('no text becomes a link, an image, HTML or a citation', () => {
  const pieces = [
    '![',
    '[',
    '](',
    ']',
    ')',
    '[1]',
    ': ',
    '<',
    '>',
    'img src=x',
    '`',
    '\\',
    ' ',
    '\n',
    '.',
    '_',
    'https://',
    '//',
    'www.',
    'a@',
    'planted.com',
    '/x',
    '詳細',
  ];
  const markdown = new MarkdownIt({ html: true, linkify: true });
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 10 }), (parts) => {
      const inert = inertMarkdown(parts.join(''));
      expect(markdown.render(inert)).not.toMatch(/<a |<img/);
      expect(readMarkers(inert).numbers).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('ordinary prose is left readable', () => {
  const text = 'ERR_CONN_42 was fixed in v1.2.3, e.g. at 3.5 V. 詳細は';
  expect(inertMarkdown(`${text}https://example.org/aを参照。`)).toBe(
    `${text}\`https://example.org/a\`を参照。`,
  );
});

test("a report's heading may name its section, and can't state anything", () => {
  const headings = ['The 5 retries', 'Charges are never retried.', '9 retries', '請求は再試行されない。'];
  const sections = headings.map((heading) => ({ heading, text: 'It is retried 5 times [9].' }));
  expect(reporter.markdown({ sections }, { topic: 'Billing' }).match(/^## .*/gm)).toEqual([
    '## The 5 retries',
  ]);
});

test('lists and Japanese sentences keep their shape and their citations', () => {
  const { sentences } = takeProse(
    { level: 'low', text: '手順です。保存期間は30日間である[2]。\n\n1. Stop it [1].\n* Wait.' },
    ['level'],
  );
  expect(sentences.map(({ gap, text, cites }) => [gap + text, cites])).toEqual([
    ['手順です。', []],
    ['保存期間は30日間である。', [1]],
    ['\n\n1. Stop it.', [0]],
    ['\n- Wait.', []],
  ]);
});

test('a prompt stays within the budget, and holds the newest turn, the newest step and the best passage', async () => {
  const model = modelThatSays({ answer: 'Yes.' });
  const many = (name: string) =>
    Array.from({ length: 40 }, (_, at) => `${name}${at} ${'電池 and words '.repeat(150)}`);
  const prepared = compose(model, role, { task: many('task').join() }, [], {
    turns: many('turn').map((content) => ({ role: 'user', content })),
    steps: many('step'),
    passages: many('passage').map((text, place) => ({ text, place, context: 'Title' })),
  });
  await prepared.ask();
  expect(prepared.tokens).toBeLessThanOrEqual(1500);
  expect(prepared.isCut).toBe(true);
  expect(model.asked[0].messages.at(-1).content).toMatch(/turn39[^]*passage0[^]*step39[^]*task0/);
  expect(compose(model, role, { task: 'word '.repeat(900) }, [], nothing).isCut).toBe(false);
});

test("a model may leave a tool's optional field null, and the tool gets none", async () => {
  const model = modelThatSays({ room: 'Oak', note: null });
  const input = z.strictObject({
    room: z
      .string()
      .max(8000)
      .regex(/^\p{L}+$/u),
    note: z.string().optional(),
  });
  const option = { name: 'book', description: 'Books.', input };
  expect(await fillInput(model, role, { task: 'Book', intent: '' }, option, nothing).ask()).toStrictEqual({
    room: 'Oak',
  });
  expect(model.asked[0].schema).toEqual({
    type: 'object',
    properties: { room: { type: 'string' }, note: { anyOf: [{ type: 'string' }, { type: 'null' }] } },
    required: ['room', 'note'],
    additionalProperties: false,
  });
});
