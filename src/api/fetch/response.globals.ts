export { Response } from './response.ts';
