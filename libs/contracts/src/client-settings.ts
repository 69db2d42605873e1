export const clientSettings = {};
