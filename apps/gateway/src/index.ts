export * from './gateway.ts';
export { createLink } from './console/links.ts';
