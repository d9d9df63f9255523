// Encrypting with one half of an RSA key and decrypting with the other.
import { validateString } from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { isData, toBuffer, toData } from './bytes.ts';
import { constants } from './constants.ts';
import { findDigest } from './digests.ts';
import { plainError } from './errors.ts';
import type { KeyHandle } from './handles.ts';
import { rsaCrypt } from './key_binding.js';
import { privateKeyOf, publicKeyOf } from './key_input.ts';

// RsaOperation in key_transport.h.
export const PUBLIC_ENCRYPT = 0;
export const PRIVATE_DECRYPT = 1;
const PRIVATE_ENCRYPT = 2;
const PUBLIC_DECRYPT = 3;

function run(operation: number, readKey: (key: unknown) => KeyHandle, key: unknown, buffer: unknown): Buffer {
  const { padding, oaepHash, oaepLabel, encoding } = (isData(key) ? {} : (key ?? {})) as Record<string, unknown>;
  if (oaepHash !== undefined) validateString(oaepHash, 'key.oaepHash');
  const label = oaepLabel === undefined ? undefined : toData(oaepLabel, 'key.oaepLabel', encoding);
  const data = toData(buffer, 'buffer', encoding);
  if (oaepHash !== undefined && findDigest(oaepHash) === undefined) {
    throw plainError(Error, 'ERR_OSSL_EVP_INVALID_DIGEST', 'Invalid digest used');
  }
  const usual = operation <= PRIVATE_DECRYPT ? constants.RSA_PKCS1_OAEP_PADDING : constants.RSA_PKCS1_PADDING;
  return toBuffer(rsaCrypt.sync(operation, readKey(key), data, (padding as number) || usual, oaepHash, label));
}

export const publicEncrypt = (key: unknown, buffer: unknown): Buffer => run(PUBLIC_ENCRYPT, publicKeyOf, key, buffer);
export const privateDecrypt = (key: unknown, buffer: unknown): Buffer =>
  run(PRIVATE_DECRYPT, privateKeyOf, key, buffer);
export const privateEncrypt = (key: unknown, buffer: unknown): Buffer =>
  run(PRIVATE_ENCRYPT, privateKeyOf, key, buffer);
export const publicDecrypt = (key: unknown, buffer: unknown): Buffer => run(PUBLIC_DECRYPT, publicKeyOf, key, buffer);
