// OpenSSL's process-wide settings. rondo reports them, and leaves changing them to OpenSSL's configuration file.
import { codedError, notBuilt } from '../../engine/errors.ts';
import { validateNumber, validateString } from '../../engine/validate.ts';
import { isFipsEnabled } from './secret_binding.js';

export function getFips(): number {
  return Number(isFipsEnabled());
}

export function setFips(enabled: unknown): void {
  if (Boolean(enabled) !== isFipsEnabled()) throw notBuilt('crypto.setFips()');
}

/** rondo loads no engines, which OpenSSL has replaced with providers. */
export function setEngine(id: unknown, flags: unknown = 0): never {
  validateString(id, 'id');
  validateNumber(flags, 'flags');
  throw codedError(Error, 'ERR_CRYPTO_ENGINE_UNKNOWN', `Engine "${id}" was not found`);
}

/** As Node reports it without --secure-heap, an option that rondo lacks. */
export function secureHeapUsed(): object {
  return { total: 0, used: 0, utilization: Number.NaN, min: 2 };
}
