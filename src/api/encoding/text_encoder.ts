import { invalidArgType } from '../../engine/errors.ts';
import { inspectCustom } from '../../engine/symbols.ts';
import { validateString } from '../../engine/validate.ts';
import { encodeApart, utf16Length, writeUtf8 } from '../buffer/buffer_binding.js';
import { isByteArray } from '../buffer/fast_buffer.ts';
import { sourceOf } from '../buffer/handed_bytes.ts';
import { writeAscii } from '../buffer/short_bytes.ts';
import { defineInterface, stringOf } from '../events/web_interface.ts';

// Up to here, a loop over ASCII beats the call into C++.
const MOST_BY_HAND = 32;

/** UTF-8 in an array that shares its memory with nothing. */
export function encodeUtf8(text: string): Uint8Array<ArrayBuffer> {
  const length = text.length;
  if (length <= MOST_BY_HAND) {
    const bytes = new Uint8Array(length);
    if (writeAscii(bytes, 0, text)) return bytes;
  }
  return new Uint8Array(sourceOf(encodeApart(text)) as ArrayBuffer);
}

export class TextEncoder {
  readonly #encoding = 'utf-8';

  get encoding(): string {
    return this.#encoding;
  }

  encode(input = ''): Uint8Array<ArrayBuffer> {
    void this.#encoding; // throws for any other receiver
    return encodeUtf8(stringOf(input));
  }

  encodeInto(src: string, dest: Uint8Array): { read: number; written: number } {
    void this.#encoding;
    validateString(src, 'src');
    if (!isByteArray(dest)) throw invalidArgType('dest', 'Uint8Array', dest);
    const room = dest.length;
    const written = writeUtf8(dest, src);
    // With room for any character left over, the text ran out first.
    return { read: room - written >= 4 ? src.length : utf16Length(dest, written), written };
  }

  [inspectCustom](depth: number): unknown {
    const encoding = this.#encoding;
    return depth < 0 ? this : { encoding };
  }
}
defineInterface(TextEncoder);
