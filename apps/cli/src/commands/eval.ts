import type { Register } from './command.ts';

export const evaluate: Register = () => undefined;
