// The errors that several of crypto's functions share.
import { codedError } from '../../engine/errors.ts';

/** Node prints these without their code, unlike a codedError. */
export function plainError(Class: new (message: string) => Error, code: string, message: string): Error {
  return Object.assign(new Class(message), { code });
}

export function invalidDigest(message: string): Error {
  return plainError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', message);
}

export function wrongKeyType(actual: string, expected: string): Error {
  const message = `Invalid key object type ${actual}, expected ${expected}.`;
  return codedError(TypeError, 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', message);
}

export function incompatibleEncoding(problem: string): Error {
  return codedError(Error, 'ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', `The selected key encoding ${problem}`);
}

export function incompatibleOptions(first: string, second: string): Error {
  const message = `Option "${first}" cannot be used in combination with option "${second}"`;
  return codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
}

export function alreadyFinalized(): Error {
  return codedError(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
}
