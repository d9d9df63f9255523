// atob and btoa, whose strings hold one byte in each character.
import { missingArgs } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { allocateText } from './allocation.ts';
import { decode, decodeForgivingBase64, isLatin1 } from './buffer_binding.js';
import { BASE64, LATIN1 } from './encodings.ts';

const dom = lazy(() => import('../events/dom_exception.ts'));

function invalidCharacter(message = 'Invalid character'): Error {
  return new (dom().DOMException)(message, 'InvalidCharacterError');
}

export function btoa(input: unknown): string {
  if (arguments.length === 0) throw missingArgs('input');
  const text = `${input}`;
  if (!isLatin1(text)) throw invalidCharacter();
  return decode(allocateText(text, LATIN1), BASE64, 0, text.length);
}

export function atob(input: unknown): string {
  if (arguments.length === 0) throw missingArgs('input');
  const result = decodeForgivingBase64(`${input}`);
  if (typeof result === 'string') return result;
  throw invalidCharacter(result === 1 ? 'The string to be decoded is not correctly encoded.' : undefined);
}
