// Sources that come as bytes: WebAssembly files, data: URLs, and whatever a hook returns.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { Buffer } from '../buffer/buffer.ts';
import { withoutByteOrderMark } from './formats.ts';

const fs = lazy(() => import('../fs/fs.public.ts'));

export function toBuffer(source: string | ArrayBufferLike | ArrayBufferView): Buffer {
  if (typeof source === 'string') return Buffer.from(source);
  return ArrayBuffer.isView(source)
    ? Buffer.from(source.buffer, source.byteOffset, source.byteLength)
    : Buffer.from(source);
}

export function decodeText(source: ArrayBufferLike | ArrayBufferView): string {
  return withoutByteOrderMark(toBuffer(source).toString());
}

export function readBytes(path: string): Uint8Array {
  return fs().default.readFileSync(path) as Uint8Array;
}

function percentDecode(text: string): Buffer {
  const latin1 = Buffer.from(text).toString('latin1');
  const toByte = (_escape: string, hex: string) => String.fromCharCode(Number.parseInt(hex, 16));
  return Buffer.from(latin1.replace(/%([\da-f]{2})/gi, toByte), 'latin1');
}

export function parseDataUrl(url: string): { mimeType: string; body: Buffer } {
  const parts = /^data:([^,]*),([^#]*)/.exec(url);
  if (parts === null) throw Object.assign(codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input: url });
  const [, header = '', encoded = ''] = parts;
  const body = percentDecode(encoded);
  return {
    mimeType: header.replace(/;.*/, '').trim(),
    body: /; *base64 *$/i.test(header) ? Buffer.from(body.toString('latin1'), 'base64') : body,
  };
}
