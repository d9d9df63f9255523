export { SubtleCrypto } from './subtle.ts';
