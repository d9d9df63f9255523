// Giving out a CryptoKey's material.
import type { Buffer } from '../../buffer/buffer.ts';
import type { Jwk } from '../jwk.ts';
import { PrivateKeyObject, PublicKeyObject, SecretKeyObject, typeOf } from '../key_object.ts';
import type { WebKey } from './crypto_key.ts';
import { invalidAccess, notSupported } from './errors.ts';
import { schemeOf } from './registry.ts';
import type { KeyPairs, SecretKeys } from './scheme.ts';

// Taken now, so that a program that replaces export() is not handed keys through it.
const exporters = {
  secret: SecretKeyObject.prototype.export,
  public: PublicKeyObject.prototype.export,
  private: PrivateKeyObject.prototype.export,
};

/** The options of KeyObject's export(), or undefined if the algorithm lacks the format. */
function optionsFor(format: string, keys: SecretKeys | KeyPairs, type: string): object | undefined {
  if (!('kind' in keys)) return format === 'raw-secret' || (format === 'raw' && keys.takesRaw) ? {} : undefined;
  const isDer = format === 'spki' || format === 'pkcs8';
  if (!isDer && !keys.rawFormats.includes(format)) return undefined;
  const needed = format === 'pkcs8' || format === 'raw-seed' ? 'private' : 'public';
  if (type !== needed) throw invalidAccess(`Key must be a ${needed} key`);
  return isDer ? { format: 'der', type: format } : { format: format === 'raw' ? 'raw-public' : format };
}

export function exportKey(format: string, { material, algorithm, extractable, usages }: WebKey): ArrayBuffer | Jwk {
  const { keys } = schemeOf(algorithm.name);
  if (keys?.jwk === undefined) throw notSupported(`${algorithm.name} key export is not supported`);
  if (!extractable) throw invalidAccess('key is not extractable');
  const type = typeOf(material);
  const write = (options: object): unknown => Reflect.apply(exporters[type], material, [options]);
  if (format === 'jwk') {
    const alg = keys.jwk.alg?.(algorithm);
    return { key_ops: [...usages], ext: true, ...(alg === undefined ? {} : { alg }), ...(write({ format }) as Jwk) };
  }
  const options = optionsFor(format, keys, type);
  if (options === undefined)
    throw notSupported(`Unable to export ${algorithm.name} ${type} key using ${format} format`);
  return (write(options) as Buffer).buffer as ArrayBuffer;
}
