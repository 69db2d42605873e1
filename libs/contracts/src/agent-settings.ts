export const agentSettings = {};
