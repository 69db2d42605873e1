import { Feedback, FeedbackQuery, NewFeedback } from '../api/feedback.ts';
import { pageOf } from '../api/fields.ts';
import { message } from './message.ts';

export const feedbackMessages = {
  /** It replaces the run's earlier feedback, so sending it twice stores one. */
  giveFeedback: message(NewFeedback, Feedback),
  listFeedback: message(FeedbackQuery, pageOf(Feedback)),
};
