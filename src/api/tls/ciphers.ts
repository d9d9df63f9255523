// What a context offers: protocol versions and ciphers, from Node's names for them.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { validateString } from '../../engine/validate.ts';
import { plainError } from '../crypto/errors.ts';
import * as native from './tls_context_binding.js';

const versionNumbers = new Map<unknown, number>([
  ['TLSv1', 0x301],
  ['TLSv1.1', 0x302],
  ['TLSv1.2', 0x303],
  ['TLSv1.3', 0x304],
]);
const TLS_1_2 = 0x303;
const TLS_1_3 = 0x304;

export type VersionRange = [min: number, max: number];

const quoted = (value: unknown): string => (typeof value === 'bigint' ? `${value}` : JSON.stringify(value));

export function versionNumber(name: unknown, bound: 'minimum' | 'maximum'): number {
  const number = versionNumbers.get(name);
  if (number !== undefined) return number;
  const message = `${quoted(name)} is not a valid ${bound} TLS protocol version`;
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_VERSION', message);
}

export function versionConflict(version: unknown, method: unknown): Error {
  const message = `TLS protocol version ${quoted(version)} conflicts with secureProtocol ${quoted(method)}`;
  return codedError(TypeError, 'ERR_TLS_PROTOCOL_VERSION_CONFLICT', message);
}

/** The versions that a `secureProtocol`, which is the name of one of OpenSSL's old methods, stands for. */
export function rangeOfMethod(method: string, [usualMin]: VersionRange): VersionRange {
  const family = /^(\w+?)(?:_client|_server)?_method$/.exec(method)?.[1];
  if (family === 'TLS') return [0, TLS_1_3];
  if (family === 'SSLv23') return [usualMin, TLS_1_2];
  const only = family === 'TLSv1_3' ? undefined : versionNumbers.get(family?.replace('_', '.'));
  if (only !== undefined) return [only, only];
  const message = family === 'SSLv2' || family === 'SSLv3' ? `${family} methods disabled` : `Unknown method: ${method}`;
  throw plainError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_METHOD', message);
}

/** Node has one list where OpenSSL has two: TLS 1.3's suites keep their defaults unless some are named. */
export function applyCiphers(context: native.ContextHandle, list: unknown): void {
  validateString(list, 'options.ciphers');
  const isSuite = (name: string): boolean => /^!?TLS_/.test(name);
  const names = list.split(':').filter(Boolean);
  if (names.length === 0) throw invalidArgValue('options.ciphers', list.split(':'));
  const suites = names.filter(isSuite);
  const older = names.filter((name) => !isSuite(name));
  if (suites.length > 0) native.setCipherSuites(context, suites.join(':'));
  native.setCiphers(context, older.join(':'));
  const [min, max] = native.versionsOf(context);
  if (older.length === 0 && min < TLS_1_3 && max > TLS_1_2) native.setVersions(context, TLS_1_3, max);
}

const everySuite = [
  'TLS_AES_128_CCM_8_SHA256',
  'TLS_AES_128_CCM_SHA256',
  'TLS_AES_128_GCM_SHA256',
  'TLS_AES_256_GCM_SHA384',
  'TLS_CHACHA20_POLY1305_SHA256',
];

let supported: string[] | undefined;

export function getCiphers(): string[] {
  if (supported === undefined) {
    const context = native.newContext(0, 0);
    native.setCipherSuites(context, everySuite.join(':'));
    supported = [...new Set(native.cipherNames(context).map((name) => name.toLowerCase()))].sort();
  }
  return supported.slice();
}

/** The OpenSSL that rondo links is built without compression. */
export function getCertificateCompressionAlgorithms(): string[] {
  return [];
}
