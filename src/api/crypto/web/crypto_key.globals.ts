export { CryptoKey } from './crypto_key.ts';
