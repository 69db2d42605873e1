import type { Register } from './command.ts';

export const explain: Register = () => undefined;
