// Forms to and from bodies (RFC 7578, and the HTML Standard for the escapes). Parts are found with Buffer's search,
// so no byte of a file passes through JavaScript.
import { Blob } from '../buffer/blob.ts';
import { Buffer, FastBuffer } from '../buffer/buffer.ts';
import { File } from '../buffer/file.ts';
import { randomInt } from '../crypto/random.ts';
import { decodeForm, parseForm } from '../url/form_encoding.ts';
import { type Entry, entriesOf, FormData } from './form_data.ts';
import { mediaTypeOf } from './media_type.ts';

const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, '\r\n');
const escaped = (name: string): string => name.replace(/[\r\n"]/g, encodeURIComponent);
const unescaped = (name: string): string => name.replace(/%(0a|0d|22)/gi, decodeURIComponent);

/** Files are shared and not read, so the body may be larger than memory. */
export function encodeMultipart(entries: readonly Entry[]): [content: Blob | string, type: string] {
  const boundary = `----formdata-rondo-${String(randomInt(1e13)).padStart(13, '0')}`;
  const parts: (string | Blob)[] = [];
  let text = '';
  for (const [name, value] of entries) {
    text += `--${boundary}\r\nContent-Disposition: form-data; name="${escaped(withCrlf(name))}"`;
    if (typeof value === 'string') {
      text += `\r\n\r\n${withCrlf(value)}\r\n`;
    } else {
      const type = value.type || 'application/octet-stream';
      parts.push(`${text}; filename="${escaped(value.name)}"\r\nContent-Type: ${type}\r\n\r\n`, value);
      text = '\r\n';
    }
  }
  text += `--${boundary}--\r\n`;
  return [parts.length === 0 ? text : new Blob([...parts, text]), `multipart/form-data; boundary=${boundary}`];
}

function malformed(reason: string): TypeError {
  return new TypeError('Failed to parse body as FormData.', { cause: new TypeError(reason) });
}

const largestPartHead = 64 * 1024;
// Browsers escape a quote as %22 and leave backslashes alone; other clients write \".
const parameter = /;[ \t]*([\w*-]+)[ \t]*=[ \t]*(?:"((?:[^"\\]|\\"(?![ \t]*(?:;|$))|\\)*)"|([^;\s]*))/g;

function dispositionOf(value: string): Map<string, string> {
  if (!/^form-data[ \t]*;/i.test(value)) throw malformed('expected form-data for content-disposition header');
  const parameters = new Map<string, string>();
  for (const [, name = '', quoted, bare = ''] of value.matchAll(parameter)) {
    parameters.set(name.toLowerCase(), quoted?.replaceAll('\\"', '"') ?? bare);
  }
  return parameters;
}

function filenameIn(parameters: Map<string, string>): string | undefined {
  const extended = /^utf-8'[^']*'(.*)/i.exec(parameters.get('filename*') ?? '')?.[1];
  if (extended !== undefined) return decodeForm(extended.replaceAll('+', '%2B'));
  const plain = parameters.get('filename');
  return plain && unescaped(plain);
}

function entryIn(part: Buffer): Entry {
  const blankLine = part.subarray(0, largestPartHead).indexOf('\r\n\r\n');
  // A part with no content may end with its last field.
  const isBare = blankLine < 0 && part.length <= largestPartHead && part.at(-1) === 10;
  if (blankLine < 0 && !isBare) throw malformed('expected CRLF');
  const headEnd = isBare ? part.length - 2 : blankLine;
  const fields = new Map<string, string>();
  for (const line of part.toString('utf8', 0, headEnd).split('\r\n')) {
    const colon = line.indexOf(':');
    if (colon < 1) throw malformed('expected :');
    fields.set(line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim());
  }
  const parameters = dispositionOf(fields.get('content-disposition') ?? '');
  const name = parameters.get('name');
  if (name === undefined) throw malformed('header name is null');
  let content = part.subarray(headEnd + 4);
  if (fields.get('content-transfer-encoding') === 'base64') content = Buffer.from(content.toString('latin1'), 'base64');
  const filename = filenameIn(parameters);
  const type = fields.get('content-type') ?? 'text/plain';
  return [unescaped(name), filename === undefined ? content.toString() : new File([content], filename, { type })];
}

function parseMultipart(bytes: Buffer, boundary: string | null, entries: Entry[]): void {
  if (!boundary) throw malformed('missing boundary in content-type header');
  const delimiter = Buffer.from(`\r\n--${boundary}`, 'latin1');
  const first = bytes.indexOf(delimiter.subarray(2));
  if (first < 0) throw malformed('no boundary found in multipart body');
  for (let at = first + delimiter.length - 2; bytes[at] !== 45 || bytes[at + 1] !== 45; ) {
    while (bytes[at] === 32 || bytes[at] === 9) at++;
    if (bytes[at] !== 13 || bytes[at + 1] !== 10) throw malformed('expected CRLF');
    const end = bytes.indexOf(delimiter, at + 2);
    if (end < 0) throw malformed('expected boundary after body');
    entries.push(entryIn(bytes.subarray(at + 2, end)));
    at = end + delimiter.length;
  }
}

export function decodeFormBody(content: Uint8Array, contentType: string | undefined): FormData {
  const type = mediaTypeOf(contentType);
  const bytes = new FastBuffer(content.buffer, content.byteOffset, content.length);
  const form = new FormData();
  const entries = entriesOf(form) as Entry[];
  if (type?.essence === 'multipart/form-data') {
    parseMultipart(bytes, type.params.get('boundary'), entries);
  } else if (type?.essence === 'application/x-www-form-urlencoded') {
    const text = bytes.toString();
    const list = parseForm(text, 0, text.length);
    for (let i = 0; i < list.length; i += 2) entries.push([list[i] as string, list[i + 1] as string]);
  } else {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  return form;
}
