import { invalidArgType } from '../../engine/errors.ts';
import { inspectCustom } from '../../engine/symbols.ts';
import { validateString } from '../../engine/validate.ts';
import { allocate, encodedSize, encodeInto, utf16Length } from '../buffer/buffer_binding.js';
import { UTF8 } from '../buffer/encodings.ts';
import { isByteArray } from '../buffer/fast_buffer.ts';
import { defineInterface } from './web_interface.ts';

// V8 keeps arrays up to this size inside its heap, where they cost a fraction of an ArrayBuffer.
const ON_HEAP_SIZE = 64;

/** UTF-8 in an array that shares its memory with nothing. */
export function encodeUtf8(text: string): Uint8Array<ArrayBuffer> {
  const length = text.length;
  if (length <= ON_HEAP_SIZE) {
    const bytes = new Uint8Array(length);
    let done = 0;
    for (; done < length && text.charCodeAt(done) < 0x80; done++) bytes[done] = text.charCodeAt(done);
    if (done === length) return bytes;
  }
  const size = encodedSize(text, UTF8);
  const memory = allocate(size, false);
  encodeInto(memory, text, UTF8, 0, size);
  return new Uint8Array(memory);
}

export class TextEncoder {
  readonly #encoding = 'utf-8';

  get encoding(): string {
    return this.#encoding;
  }

  encode(input = ''): Uint8Array<ArrayBuffer> {
    void this.#encoding; // throws for any other receiver
    return encodeUtf8(`${input}`);
  }

  encodeInto(src: string, dest: Uint8Array): { read: number; written: number } {
    void this.#encoding;
    validateString(src, 'src');
    if (!isByteArray(dest)) throw invalidArgType('dest', 'Uint8Array', dest);
    const room = dest.length;
    const written = encodeInto(dest, src, UTF8, 0, room);
    // With room for any character left over, the text ran out first.
    return { read: room - written >= 4 ? src.length : utf16Length(dest, written), written };
  }

  [inspectCustom](depth: number): unknown {
    const encoding = this.#encoding;
    return depth < 0 ? this : { encoding };
  }
}
defineInterface(TextEncoder);
