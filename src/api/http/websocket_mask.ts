// http.websocketMask and http.websocketUnmask, which WebSocket packages use in place of an addon.
import { invalidArgValue, outOfRange } from '../../engine/errors.ts';
import { validateBuffer, validateInteger } from '../../engine/validate.ts';
import { maskBytes } from './http_binding.js';

function validateMask(mask: unknown): asserts mask is ArrayBufferView {
  validateBuffer(mask, 'mask');
  if (mask.byteLength !== 4) throw invalidArgValue('mask', mask, 'must be 4 bytes long');
}

export function websocketMask(source: unknown, mask: unknown, output: unknown, offset: number, length: number): void {
  validateBuffer(source, 'source');
  validateMask(mask);
  validateBuffer(output, 'output');
  validateInteger(offset, 'offset', 0, output.byteLength);
  validateInteger(length, 'length', 0, source.byteLength);
  if (length > output.byteLength - offset) throw outOfRange('length', `<= ${output.byteLength - offset}`, length);
  maskBytes(source, mask, output, offset, length);
}

export function websocketUnmask(buffer: unknown, mask: unknown): void {
  validateBuffer(buffer, 'buffer');
  validateMask(mask);
  maskBytes(buffer, mask, buffer, 0, buffer.byteLength);
}
