import { z } from 'zod';
import { GradeReply, SentenceGrade } from '../api/grades.ts';
import { Usage } from '../api/runs.ts';
import { Tuning } from '../tuning.ts';
import { feedbackMessages } from './feedback.ts';
import { gapMessages } from './gaps.ts';
import { healthMessages } from './health.ts';
import { message } from './message.ts';
import { releaseMessages } from './releases.ts';
import { tunedMessage } from './tuned.ts';

/** A text that an answer may rest on. `context` (a title and headings) helps to judge it but is never quoted. */
export const GradingSource = z.object({ text: z.string(), context: z.string().optional() });
export type GradingSource = z.infer<typeof GradingSource>;

/** One sentence of an answer, without its markers. `cites` indexes the sources; empty means any of them. */
export const Claim = z.object({ text: z.string(), cites: z.array(z.int()) });
export type Claim = z.infer<typeof Claim>;

/** The stretch of a source's text that supports a claim. */
export const Support = z.object({ source: z.int(), start: z.int(), end: z.int() });
export type Support = z.infer<typeof Support>;

export const Verdict = SentenceGrade.extend({
  /** At most one for each source. Empty when the claim is unsupported, or states nothing. */
  support: z.array(Support),
});
export type Verdict = z.infer<typeof Verdict>;

export const CheckRequest = z.object({
  claims: z.array(Claim),
  sources: z.array(GradingSource),
  question: z.string().optional(),
  tuning: Tuning,
  /** How long the chat model may take over unsure claims. At 0 it is not asked. */
  model_ms: z.int().min(0).optional(),
});
export type CheckRequest = z.infer<typeof CheckRequest>;

export const CheckReply = z.object({
  verdicts: z.array(Verdict),
  /** Whether the claims, taken together, address the question. */
  relevant: z.boolean(),
  usage: Usage,
  degraded: GradeReply.shape.degraded,
});
export type CheckReply = z.infer<typeof CheckReply>;

export const evaluatorMessages = {
  check: tunedMessage(CheckRequest, CheckReply),
  grade: message(
    z.object({ answer: z.string(), sources: z.array(z.string()), question: z.string().optional() }),
    GradeReply,
  ),
  ...feedbackMessages,
  ...releaseMessages,
  ...gapMessages,
  ...healthMessages,
};

export const EVALUATOR_ADDRESS = 'evaluator';
