import { z } from 'zod';
import { pageOf, PageQuery } from '../api/fields.ts';
import { Gaps, GapsQuery } from '../api/gaps.ts';
import { Caller } from '../caller.ts';
import { message } from './message.ts';

/** A question that got no answer. It is as private as its thread, so only the evaluator may ask for these. */
export const Abstention = z.object({
  run_id: z.string(),
  asker: Caller,
  question: z.string(),
  /** The collections that it searched, best first. */
  route: z.array(z.string()),
  created_at: z.string(),
});
export type Abstention = z.infer<typeof Abstention>;

export const routerGapMessages = {
  /** Newest first: everyone's, but for a reader. Runs that rest on what the caller may not read are left out. */
  abstentions: message(PageQuery.extend({ since: z.string() }), pageOf(Abstention)),
};

export const gapMessages = { gaps: message(GapsQuery, Gaps) };
