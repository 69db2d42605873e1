import type { Register } from './command.ts';

export const feedback: Register = () => undefined;
