// The options that say how a key is written: for export(), and for the halves of a generated pair.
import { invalidArgValue } from '../../engine/errors.ts';
import { validateObject, validateOneOf } from '../../engine/validate.ts';
import { isData, toBuffer, toData } from './bytes.ts';
import { requireCipher } from './cipher_methods.ts';
import { incompatibleEncoding } from './errors.ts';
import type { Data, KeyHandle } from './handles.ts';
import { toJwk } from './jwk.ts';
import { writePrivateKey, writePublicKey } from './key_binding.js';
import { kindOf } from './key_kinds.ts';
import { pointForms, toRaw, validateRawFormat } from './raw_key.ts';

export type Half = 'public' | 'private';
export type KeyWriter = (key: KeyHandle) => unknown;
type Options = Record<string, unknown>;

/** The numbers of KeyStructure in key_encoding.h. */
export const structures = { pkcs1: 0, pkcs8: 1, spki: 2, sec1: 3 };
type Structure = keyof typeof structures;

export const structuresOf: Record<Half, readonly unknown[]> = {
  public: ['pkcs1', 'spki'],
  private: ['pkcs1', 'pkcs8', 'sec1'],
};

function structureOption(type: unknown, half: Half, kind: string | undefined, name: string): Structure {
  if (type === 'pkcs1' && kind !== 'rsa') throw incompatibleEncoding('pkcs1 can only be used for RSA keys.');
  if (!structuresOf[half].includes(type)) throw invalidArgValue(`${name}.type`, type);
  if (type === 'sec1' && kind !== 'ec') throw incompatibleEncoding('sec1 can only be used for EC keys.');
  return type as Structure;
}

function protectionOption(options: Options, structure: Structure, name: string): [cipher?: string, passphrase?: Data] {
  const { cipher, passphrase } = options;
  if (cipher === undefined || cipher === null) {
    if (passphrase === undefined) return [];
    throw invalidArgValue(`${name}.cipher`, cipher, 'is required when a passphrase is specified');
  }
  if (typeof cipher !== 'string') throw invalidArgValue(`${name}.cipher`, cipher);
  if (options.format === 'der' && structure !== 'pkcs8') {
    throw incompatibleEncoding(`${structure} does not support encryption.`);
  }
  if (!isData(passphrase)) throw invalidArgValue(`${name}.passphrase`, passphrase);
  requireCipher(cipher);
  return [cipher, toData(passphrase, `${name}.passphrase`, options.encoding)];
}

/** Checks the options at once, so that a bad one is not found only after a slow key has been generated. */
export function writerFor(given: object, half: Half, kind: string | undefined, name: string): KeyWriter {
  const options = given as Options;
  const { format, type } = options;
  const isPrivate = half === 'private';
  if (format === 'pem' || format === 'der') {
    const structure = structureOption(type, half, kind, name);
    const protection = isPrivate ? protectionOption(options, structure, name) : [];
    const write = isPrivate ? writePrivateKey : writePublicKey;
    return (key) => {
      const bytes = toBuffer(write(key, structures[structure], format === 'pem', ...(protection as [])));
      return format === 'pem' ? bytes.toString('latin1') : bytes;
    };
  }

  const isRaw = isPrivate ? format === 'raw-private' || format === 'raw-seed' : format === 'raw-public';
  if (!isRaw && format !== 'jwk') throw invalidArgValue(`${name}.format`, format);
  if (isPrivate && (options.passphrase !== undefined || options.cipher !== undefined)) {
    throw incompatibleEncoding(`${format} does not support encryption.`);
  }
  if (!isRaw) return (key) => toJwk(key, isPrivate);
  const rawFormat = format as 'raw-public';
  validateRawFormat(kind ?? '', rawFormat);
  const form = kind === 'ec' && !isPrivate && type !== undefined ? type : 'uncompressed';
  validateOneOf(form, `${name}.type`, ['compressed', 'uncompressed'] as const);
  return (key) => toRaw(key, rawFormat, pointForms[form]);
}

export function exportKey(key: KeyHandle, half: Half, options: unknown): unknown {
  validateObject(options, 'options');
  return writerFor(options, half, kindOf(key), 'options')(key);
}
