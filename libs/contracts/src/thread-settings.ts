export const threadSettings = {};
