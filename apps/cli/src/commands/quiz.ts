import type { Register } from './command.ts';

export const quiz: Register = () => undefined;
