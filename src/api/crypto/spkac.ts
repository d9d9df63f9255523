// crypto.Certificate, which despite its name reads Netscape's signed public keys and challenges.
import type { Buffer } from '../buffer/buffer.ts';
import { toBinary, toBuffer } from './bytes.ts';
import { readSpkac } from './certificate_binding.js';
import { callable } from './classes.ts';
import { writePublicKey } from './key_binding.js';
import { structures } from './key_encoding.ts';

const read = (spkac: unknown, encoding: unknown) => readSpkac(toBinary(spkac, 'spkac', encoding));

// What cannot be read gives an empty string.
const methods = {
  verifySpkac(spkac: unknown, encoding?: unknown): boolean {
    return read(spkac, encoding)?.isValid ?? false;
  },
  exportPublicKey(spkac: unknown, encoding?: unknown): Buffer | '' {
    const found = read(spkac, encoding);
    return found === undefined ? '' : toBuffer(writePublicKey(found.key, structures.spki, true));
  },
  exportChallenge(spkac: unknown, encoding?: unknown): Buffer | '' {
    const found = read(spkac, encoding);
    return found === undefined ? '' : toBuffer(found.challenge);
  },
};

export const Certificate = Object.assign(callable(class {}, 'Certificate'), methods);
Object.assign(Certificate.prototype, methods);
