export const feedbackMessages = {};
