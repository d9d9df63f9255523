export { structuredClone } from './structured_clone.ts';
