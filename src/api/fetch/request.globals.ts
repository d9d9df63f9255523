export { Request } from './request.ts';
