import type { Register } from './command.ts';

export const mcp: Register = () => undefined;
