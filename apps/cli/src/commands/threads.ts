import type { Register } from './command.ts';

export const threads: Register = () => undefined;
