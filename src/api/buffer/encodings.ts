// The names of Buffer's encodings, and their numbers in codec.h.
import { unknownEncoding } from '../../engine/errors.ts';

const canonicalNames = ['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url', 'hex'] as const;
export type CanonicalEncoding = (typeof canonicalNames)[number];
export type BufferEncoding = CanonicalEncoding | 'utf-8' | 'utf-16le' | 'ucs2' | 'ucs-2' | 'binary';

export const UTF8 = 0;
export const UTF16LE = 1;
export const LATIN1 = 2;
export const ASCII = 3;
export const BASE64 = 4;
export const BASE64URL = 5;
export const HEX = 6;

// A switch rather than a map: for a literal name, the optimiser reduces it to the number.
function idOfLowerCase(name: unknown): number | undefined {
  switch (name) {
    case 'utf8':
    case 'utf-8':
      return UTF8;
    case 'base64':
      return BASE64;
    case 'hex':
      return HEX;
    case 'latin1':
    case 'binary':
      return LATIN1;
    case 'ascii':
      return ASCII;
    case 'base64url':
      return BASE64URL;
    case 'utf16le':
    case 'utf-16le':
    case 'ucs2':
    case 'ucs-2':
      return UTF16LE;
    default:
      return undefined;
  }
}

function idOfSpelling(name: unknown): number | undefined {
  return idOfLowerCase(name) ?? (typeof name === 'string' ? idOfLowerCase(name.toLowerCase()) : undefined);
}

/** An absent or empty name means UTF-8. */
export function encodingId(name: unknown): number | undefined {
  return name === undefined || name === null || name === '' ? UTF8 : idOfSpelling(name);
}

/** An absent or empty name means UTF-8. */
export function normalizeEncoding(name: unknown): CanonicalEncoding | undefined {
  const id = encodingId(name);
  return id === undefined ? undefined : canonicalNames[id];
}

/** For an argument that was given: it is converted to a string, and must then be a name. */
export function requireEncodingId(name: unknown): number {
  const id = idOfLowerCase(name) ?? idOfSpelling(`${name}`);
  if (id === undefined) throw unknownEncoding(`${name}`);
  return id;
}

export function isEncoding(name: unknown): name is BufferEncoding {
  return idOfSpelling(name) !== undefined;
}
