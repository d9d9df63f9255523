export { Crypto, crypto } from './crypto.ts';
