import { defineLazy, lazy } from '../../engine/lazy.ts';
import { validateNumber, validateString } from '../../engine/validate.ts';
import { atob, btoa } from './binary_strings.ts';
import { Buffer } from './buffer.ts';
import * as binding from './buffer_binding.js';
import { kMaxLength, kStringMaxLength } from './fast_buffer.ts';
import { limits } from './inspection.ts';
import { validateBinaryInput } from './statics.ts';

const blob = lazy(() => import('./blob.ts'));
const file = lazy(() => import('./file.ts'));
const objectUrls = lazy(() => import('./object_urls.ts'));
const transcoding = lazy(() => import('./transcode.ts'));

const eager = {
  Buffer,
  transcode: (source: Uint8Array, fromEnc: string, toEnc: string) => transcoding().transcode(source, fromEnc, toEnc),
  isUtf8(input: unknown): boolean {
    validateBinaryInput(input);
    return binding.isUtf8(input);
  },
  isAscii(input: unknown): boolean {
    validateBinaryInput(input);
    return binding.isAscii(input);
  },
  isLatin1(input: unknown): boolean {
    validateString(input, 'input');
    return binding.isLatin1(input);
  },
  kMaxLength,
  kStringMaxLength,
  btoa,
  atob,
  constants: Object.freeze({ MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength }),
  get INSPECT_MAX_BYTES(): number {
    return limits.maxBytes;
  },
  set INSPECT_MAX_BYTES(value: number) {
    validateNumber(value, 'INSPECT_MAX_BYTES', 0);
    limits.maxBytes = value;
  },
  resolveObjectURL: (url: unknown) => objectUrls().resolveObjectURL(url),
};
Object.defineProperty(eager, 'constants', { writable: false, configurable: false });

export default defineLazy(eager, { Blob: () => blob().Blob, File: () => file().File });
