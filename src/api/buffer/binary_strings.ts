// atob and btoa, whose strings hold one byte in each character.
import { missingArgs } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { stringOf } from '../events/web_interface.ts';
import { decodeForgivingBase64, latin1ToBase64 } from './buffer_binding.js';

const dom = lazy(() => import('../events/dom_exception.ts'));

function invalidCharacter(message = 'Invalid character'): Error {
  return new (dom().DOMException)(message, 'InvalidCharacterError');
}

export function btoa(input: unknown): string {
  if (arguments.length === 0) throw missingArgs('input');
  const result = latin1ToBase64(stringOf(input));
  if (result === undefined) throw invalidCharacter();
  return result;
}

export function atob(input: unknown): string {
  if (arguments.length === 0) throw missingArgs('input');
  const result = decodeForgivingBase64(stringOf(input));
  if (typeof result === 'string') return result;
  throw invalidCharacter(result === 1 ? 'The string to be decoded is not correctly encoded.' : undefined);
}
