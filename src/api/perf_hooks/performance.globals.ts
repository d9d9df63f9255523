export { Performance, performance } from './performance.ts';
