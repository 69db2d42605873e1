import { limits, Question } from '@shirabe/contracts';
import { signature } from '@shirabe/models';
import { z } from 'zod';
import { Label } from './markdown.ts';
import { clipTask, type Role } from './role.ts';

const split = signature({
  name: 'split',
  description: 'Splits a task into ordered subtasks, informed by the development documents.',
  instructions:
    "Split the task into a few subtasks in the order that they should be done, in the task's language. Give each a " +
    "short title, and a description of what to do. The numbered passages come from the team's documents: follow " +
    'them where they apply. Put a fact from a passage in a sentence of its own, close to its wording, that ends ' +
    'with its number, like [1]. Give no number to any other sentence.',
  input: z.strictObject({
    title: Question,
    description: z.string().trim().max(limits.questionCharacters).optional(),
  }),
  output: z.object({
    subtasks: z
      .array(z.object({ title: Label.min(1), description: z.string().trim().min(1) }))
      .min(1)
      .max(20),
  }),
});

export const planner: Role<z.infer<typeof split.input>, z.infer<typeof split.output>> = {
  signature: split,
  guidance: '',
  tools: [],
  members: [],
  collections: ['development'],
  task: ({ title, description }) => clipTask(description ? `${title}\n${description}` : title),
  openingSearches: ({ title, description }) => (description ? [title, description] : [title]),
  labels: ['title'],
  // "Raise the retries to 9" reads like the passage that says 5, and is no statement of it.
  checksUncited: 'none',
  markdown: ({ subtasks }) =>
    subtasks
      .map(({ title, description }, at) =>
        `${at + 1}. **${title}**\n${description}`.trimEnd().replaceAll('\n', '\n   '),
      )
      .join('\n'),
  // The check may have left nothing of a description.
  result: ({ subtasks }) => ({
    subtasks: subtasks.map(({ title, description }) => ({ title, description: description || title })),
  }),
};
