// OpenSSL's process-wide settings. rondo reports them, and leaves changing them to OpenSSL's configuration file.
import { codedError, notBuilt } from '../../engine/errors.ts';
import { optionValue } from '../../engine/options.ts';
import { validateNumber, validateString } from '../../engine/validate.ts';
import { isFipsEnabled, secureBytesUsed } from './secret_binding.js';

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

export function secureHeapUsed(): object {
  const total = Number(optionValue('--secure-heap') ?? 0);
  const used = total < 2 ? 0 : secureBytesUsed();
  const least = Math.min(Number(optionValue('--secure-heap-min') ?? 2), total);
  return { total, used, utilization: used / total, min: Math.max(least, 2) };
}
