// Between file: URLs and paths.
import { codedError, invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateString } from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { isURL, type UrlLike } from './is_url.ts';
import { URL } from './url.ts';
import { encodeFilePath, idnaToUnicode, percentDecodeBytes } from './url_binding.js';

const buffers = lazy(() => import('../buffer/buffer.ts'));
const win32 = lazy(() => import('../path/win32.ts'));

type Options = { windows?: boolean } | null;

function invalidPath(reason: string, input: UrlLike): Error {
  return Object.assign(codedError(TypeError, 'ERR_INVALID_FILE_URL_PATH', `File URL path ${reason}`), { input });
}

function asFileUrl(value: unknown): UrlLike {
  const url = typeof value === 'string' ? new URL(value) : value;
  if (!isURL(url)) throw invalidArgType('path', ['string', 'URL'], value);
  if (url.protocol !== 'file:') throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  return url;
}

/** The path, still percent-encoded. */
function encodedPath(url: UrlLike, options: Options | undefined): string {
  const { hostname, pathname } = url;
  if (!options?.windows) {
    if (hostname === '') return pathname;
    const message = `File URL host must be "localhost" or empty on ${process.platform}`;
    throw codedError(TypeError, 'ERR_INVALID_FILE_URL_HOST', message);
  }
  const path = pathname.replaceAll('/', '\\');
  if (hostname !== '') return `\\\\${idnaToUnicode(hostname)}${path}`;
  if (!/^\\[a-z](?::|%3a)/i.test(path)) throw invalidPath('must be absolute', url);
  return path.slice(1);
}

export function fileURLToPath(path: unknown, options: Options | undefined = undefined): string {
  const url = asFileUrl(path);
  if (options?.windows && /%2f|%5c/i.test(url.pathname)) {
    throw invalidPath('must not include encoded \\ or / characters', url);
  }
  const encoded = encodedPath(url, options);
  if (!encoded.includes('%')) return encoded;
  if (/%2f/i.test(encoded)) throw invalidPath('must not include encoded / characters', url);
  return decodeURIComponent(encoded);
}

/** Unlike fileURLToPath, this takes escapes that are not UTF-8. */
export function fileURLToPathBuffer(path: unknown, options: Options | undefined = undefined): Buffer {
  const { Buffer } = buffers();
  return Buffer.from(percentDecodeBytes(Buffer.from(encodedPath(asFileUrl(path), options))));
}

function fromWindowsPath(path: string): URL {
  const encode = (text: string): string => encodeFilePath(text.replaceAll('\\', '/'));
  const resolved = path.startsWith('\\\\') ? path : win32().resolve(path);
  if (!resolved.startsWith('\\\\')) {
    const lostSlash = /[\\/]$/.test(path) && !resolved.endsWith('\\');
    return new URL(`file:///${encode(resolved.replace(/^\\/, ''))}${lostSlash ? '/' : ''}`);
  }
  const share = resolved.slice(resolved.startsWith('\\\\?\\UNC\\') ? 8 : 2);
  const hostEnd = share.indexOf('\\');
  if (hostEnd < 0) throw invalidArgValue('path', resolved, 'Missing UNC resource path');
  if (hostEnd === 0) throw invalidArgValue('path', resolved, 'Empty UNC servername');
  const { hostname } = new URL(`file://${share.slice(0, hostEnd)}`);
  return new URL(`file://${hostname}${encode(share.slice(hostEnd))}`);
}

export function pathToFileURL(path: string, options: Options | undefined = undefined): URL {
  validateString(path, 'path');
  if (options?.windows) return fromWindowsPath(path);
  const resolved = resolve(path);
  return new URL(`file://${encodeFilePath(resolved)}${path.endsWith('/') && resolved !== '/' ? '/' : ''}`);
}
