export { performance } from './performance.ts';
