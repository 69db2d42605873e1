import type { Register } from './command.ts';

export const run: Register = () => undefined;
