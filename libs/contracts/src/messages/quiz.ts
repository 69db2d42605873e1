export const quizMessages = {};
