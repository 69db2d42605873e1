export const explainMessages = {};

export const ragExplainMessages = {};
