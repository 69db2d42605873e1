import type { Register } from './command.ts';

export const keys: Register = () => undefined;
