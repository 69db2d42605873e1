import { Feedback, NewFeedback } from '../api/feedback.ts';
import { pageOf, PageQuery } from '../api/fields.ts';
import { message } from './message.ts';

export const feedbackMessages = {
  /** It replaces the run's earlier feedback, so sending it twice stores one. */
  giveFeedback: message(NewFeedback, Feedback),
  listFeedback: message(PageQuery, pageOf(Feedback)),
};
