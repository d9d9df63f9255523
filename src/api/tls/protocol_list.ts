// ALPN's list of protocols: on the wire, each name follows a byte with its length.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import { copyOf } from '../crypto/bytes.ts';

const longestName = 255;

function encodeName(name: string, index: number): Buffer {
  const size = Buffer.byteLength(name);
  if (size === 0) throw invalidArgValue(`protocols[${index}]`, name, 'must be a non-empty string');
  if (size <= longestName) return Buffer.concat([Buffer.of(size), Buffer.from(name)]);
  const problem = `The byte length of the protocol at index ${index} exceeds the maximum length.`;
  throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `${problem} It must be <= ${longestName}. Received ${size}`);
}

export function decodeProtocols(list: Buffer): string[] {
  const names: string[] = [];
  for (let start = 0; start < list.length; ) {
    const end = start + 1 + (list[start] as number);
    if (end === start + 1) throw invalidArgValue('ALPNProtocols', list, 'must not contain zero-length protocol');
    if (end > list.length) throw invalidArgValue('ALPNProtocols', list, 'contains truncated protocol');
    names.push(list.toString('utf8', start + 1, end));
    start = end;
  }
  return names;
}

/** From an array of names, or from a list that is in wire format already. */
export function encodeProtocols(protocols: unknown): Buffer | undefined {
  if (Array.isArray(protocols)) return Buffer.concat(protocols.map(encodeName));
  if (!ArrayBuffer.isView(protocols)) return undefined;
  const list = copyOf(protocols);
  decodeProtocols(list);
  return list;
}

export function convertALPNProtocols(protocols: unknown, out: { ALPNProtocols?: unknown }): void {
  const list = encodeProtocols(protocols);
  if (list !== undefined) out.ALPNProtocols = list;
}

export function checkOneProtocolSource(options: { ALPNProtocols?: unknown; ALPNCallback?: unknown }): void {
  if (!options.ALPNProtocols || !options.ALPNCallback) return;
  const message = 'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive';
  throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS', message);
}
