export { Headers } from './headers.ts';
