export { AbortController, AbortSignal } from './abort.ts';
