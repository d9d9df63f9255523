export { Storage, sessionStorage } from './storage.ts';
