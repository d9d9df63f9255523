// tls.createSecureContext(): options, checked and applied to a C++ Context.
import { codedError, invalidArgType, invalidArgValue, notBuilt } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import {
  validateArray,
  validateBuffer,
  validateInt32,
  validateNumber,
  validateObject,
  validateString,
} from '../../engine/validate.ts';
import { emitWarning } from '../../engine/warnings.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { toBuffer, viewOrTextTypes } from '../crypto/bytes.ts';
import { plainError } from '../crypto/errors.ts';
import type { Data } from '../crypto/handles.ts';
import { type Authorities, defaultAuthorities } from './authorities.ts';
import { applyCiphers, rangeOfMethod, type VersionRange, versionConflict, versionNumber } from './ciphers.ts';
import * as native from './tls_context_binding.js';

const tls = lazy(() => import('./tls.public.ts'));

/** Every option that goes into a context. */
export const contextOptionNames = [
  'pfx',
  'key',
  'passphrase',
  'cert',
  'clientCertEngine',
  'ca',
  'allowPartialTrustChain',
  'minVersion',
  'maxVersion',
  'secureProtocol',
  'crl',
  'sigalgs',
  'ciphers',
  'ecdhCurve',
  'dhparam',
  'honorCipherOrder',
  'secureOptions',
  'sessionIdContext',
  'sessionTimeout',
  'ticketKeys',
  'privateKeyIdentifier',
  'privateKeyEngine',
  'certificateCompression',
] as const;

export type ContextOptions = { [Name in (typeof contextOptionNames)[number]]?: unknown };

const SSL_OP_CIPHER_SERVER_PREFERENCE = 0x400000;
const ticketKeysSize = 48;

const isGiven = (value: unknown): boolean => value !== undefined && value !== null;
const each = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

function checkedPem(value: unknown, name: string): Data {
  if (typeof value === 'string' || ArrayBuffer.isView(value)) return value;
  throw invalidArgType(`options.${name}`, viewOrTextTypes, value);
}

function checkedText(value: unknown, name: string): string {
  validateString(value, `options.${name}`);
  return value;
}

/** `secureContext.context`. It is not documented, but packages call these methods on Node's. */
export class Context {
  readonly #handle: native.ContextHandle;
  #authorities: Authorities | undefined;
  #isInUse = false;

  constructor([min, max]: VersionRange) {
    this.#handle = native.newContext(min, max);
  }

  /** For a caller that may change it, which no other thread must be reading meanwhile. */
  static handleOf(context: Context): native.ContextHandle {
    if (Object(context) !== context || !(#handle in context)) throw new TypeError('Illegal invocation');
    if (context.#isInUse) native.finishErrands();
    return context.#handle;
  }

  /** For a connection, which may have to verify its peer. */
  static ready(context: Context): native.ContextHandle {
    context.#authorities?.load();
    context.#isInUse = true;
    return context.#handle;
  }

  /** For addons that want the SSL_CTX, which rondo does not give out. */
  get _external(): object {
    return Context.handleOf(this);
  }

  addRootCerts(): void {
    this.#authorities = defaultAuthorities();
    native.trustRoots(Context.handleOf(this), this.#authorities.handle);
  }

  addCACert(pem: unknown): void {
    native.trust(Context.handleOf(this), checkedPem(pem, 'ca'));
  }

  addCRL(pem: unknown): void {
    native.addRevocations(Context.handleOf(this), checkedPem(pem, 'crl'));
  }

  setCert(pem: unknown): void {
    native.useChain(Context.handleOf(this), checkedPem(pem, 'cert'));
  }

  setKey(pem: unknown, passphrase?: unknown): void {
    const key = checkedPem(pem, 'key');
    native.useKey(Context.handleOf(this), key, isGiven(passphrase) ? checkedText(passphrase, 'passphrase') : undefined);
  }

  loadPKCS12(bundle: unknown, passphrase?: unknown): void {
    if (typeof bundle !== 'string' && !ArrayBuffer.isView(bundle)) {
      throw plainError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Unable to load PFX certificate');
    }
    native.usePkcs12(Context.handleOf(this), bundle, passphrase ? checkedPem(passphrase, 'passphrase') : undefined);
  }

  setCiphers(names: string): void {
    native.setCiphers(Context.handleOf(this), names);
  }

  setCipherSuites(names: string): void {
    native.setCipherSuites(Context.handleOf(this), names);
  }

  setOptions(options: number): void {
    native.setOptions(Context.handleOf(this), options < 0 ? options >>> 0 : options);
  }

  setTicketKeys(keys: ArrayBufferView): void {
    native.setTicketKeys(Context.handleOf(this), keys);
  }

  getTicketKeys(): Buffer {
    return toBuffer(native.ticketKeys(Context.handleOf(this)));
  }

  getMinProto(): number {
    return native.versionsOf(Context.handleOf(this))[0];
  }

  getMaxProto(): number {
    return native.versionsOf(Context.handleOf(this))[1];
  }
}

export interface SecureContext {
  context: Context;
}

type ContextArguments = [secureProtocol?: unknown, secureOptions?: unknown, minVersion?: unknown, maxVersion?: unknown];

function versionRange(method: unknown, minVersion: unknown, maxVersion: unknown): VersionRange {
  const bound = minVersion ?? maxVersion;
  if (method && isGiven(bound)) throw versionConflict(bound, method);
  const range: VersionRange = [
    versionNumber(minVersion ?? tls().default.DEFAULT_MIN_VERSION, 'minimum'),
    versionNumber(maxVersion ?? tls().default.DEFAULT_MAX_VERSION, 'maximum'),
  ];
  return typeof method === 'string' && method !== '' ? rangeOfMethod(method, range) : range;
}

export const SecureContext = function SecureContext(this: SecureContext, ...args: ContextArguments): SecureContext {
  const self: SecureContext = this instanceof SecureContext ? this : Object.create(SecureContext.prototype);
  const [method, secureOptions, minVersion, maxVersion] = args;
  self.context = new Context(versionRange(method, minVersion, maxVersion));
  if (secureOptions) {
    validateNumber(secureOptions, 'secureOptions');
    self.context.setOptions(secureOptions);
  }
  return self;
} as unknown as new (
  ...args: ContextArguments
) => SecureContext;

export function contextOf(secureContext: unknown): Context {
  const context = (secureContext as Partial<SecureContext> | undefined)?.context;
  if (context instanceof Context) return context;
  throw codedError(TypeError, 'ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
}

function applyAlgorithms(handle: native.ContextHandle, options: ContextOptions): void {
  const { ciphers, sigalgs, ecdhCurve = tls().default.DEFAULT_ECDH_CURVE, dhparam } = options;
  applyCiphers(handle, isGiven(ciphers) && ciphers !== '' ? ciphers : tls().default.DEFAULT_CIPHERS);
  if (sigalgs === '') throw invalidArgValue('options.sigalgs', sigalgs);
  if (isGiven(sigalgs)) native.setSignatureAlgorithms(handle, checkedText(sigalgs, 'sigalgs'));
  const groups = checkedText(ecdhCurve ?? 'auto', 'ecdhCurve');
  if (groups !== 'auto' && groups !== '') native.setGroups(handle, groups);
  if (!isGiven(dhparam)) return;
  const bits = native.setDhParameters(handle, dhparam === 'auto' ? undefined : checkedPem(dhparam, 'dhparam'));
  if (bits > 0 && bits < 2048) emitWarning('DH parameter is less than 2048 bits', 'SecurityWarning');
}

function applyTrust(context: Context, { ca, crl, allowPartialTrustChain }: ContextOptions): void {
  if (ca) for (const pem of each(ca)) context.addCACert(pem);
  else context.addRootCerts();
  if (isGiven(crl)) for (const pem of each(crl)) context.addCRL(pem);
  if (allowPartialTrustChain) native.allowPartialChain(Context.handleOf(context));
}

function applyCredentials(context: Context, { cert, key, pfx, passphrase }: ContextOptions): void {
  type Entry = { pem?: unknown; buf?: unknown; passphrase?: unknown } | null | undefined;
  if (cert) for (const pem of each(cert)) context.setCert(pem);
  if (Array.isArray(key)) {
    for (const entry of key as Entry[]) context.setKey(entry?.pem ?? entry, entry?.passphrase ?? passphrase);
  } else if (key) {
    context.setKey(key, passphrase);
  }
  if (!isGiven(pfx)) return;
  for (const entry of each(pfx) as Entry[]) context.loadPKCS12(entry?.buf ?? entry, entry?.passphrase || passphrase);
}

function applySessions(handle: native.ContextHandle, options: ContextOptions): void {
  const { sessionIdContext, sessionTimeout, ticketKeys } = options;
  if (isGiven(sessionIdContext)) native.setSessionIdContext(handle, checkedText(sessionIdContext, 'sessionIdContext'));
  if (isGiven(ticketKeys)) {
    validateBuffer(ticketKeys, 'options.ticketKeys');
    if (ticketKeys.byteLength !== ticketKeysSize) {
      throw invalidArgValue('options.ticketKeys', ticketKeys.byteLength, `must be exactly ${ticketKeysSize} bytes`);
    }
    native.setTicketKeys(handle, ticketKeys);
  }
  if (!isGiven(sessionTimeout)) return;
  validateInt32(sessionTimeout, 'options.sessionTimeout', 0);
  native.setSessionTimeout(handle, sessionTimeout);
}

function refuseEngines(options: ContextOptions): void {
  const { clientCertEngine, privateKeyEngine, privateKeyIdentifier, key } = options;
  const hasEngineKey = isGiven(privateKeyIdentifier);
  if (hasEngineKey && !isGiven(privateKeyEngine)) throw invalidArgValue('options.privateKeyEngine', privateKeyEngine);
  if (hasEngineKey && key) throw invalidArgValue('options.privateKeyIdentifier', privateKeyIdentifier);
  const used = { ...(hasEngineKey && { privateKeyIdentifier, privateKeyEngine }), clientCertEngine };
  for (const [name, value] of Object.entries(used)) {
    if (typeof (value ?? '') === 'string') continue;
    throw invalidArgType(`options.${name}`, ['string', 'null', 'undefined'], value);
  }
  if (!hasEngineKey && !isGiven(clientCertEngine)) return;
  throw codedError(Error, 'ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED', 'Custom engines not supported by this OpenSSL');
}

function refuseCompression(algorithms: unknown): void {
  if (!isGiven(algorithms)) return;
  validateArray(algorithms, 'options.certificateCompression');
  for (const [index, name] of algorithms.entries()) {
    if (name === 'zlib' || name === 'brotli' || name === 'zstd') continue;
    throw invalidArgValue(`options.certificateCompression[${index}]`, name, "must be 'zlib', 'brotli', or 'zstd'");
  }
  if (algorithms.length > 0) throw notBuilt('TLS certificate compression');
}

export function createSecureContext(given?: ContextOptions | null): SecureContext {
  const options = given || {};
  validateObject(options, 'options');
  const { secureProtocol, secureOptions, minVersion, maxVersion } = options;
  const made = new SecureContext(secureProtocol, secureOptions, minVersion, maxVersion);
  const handle = Context.handleOf(made.context);
  if (options.honorCipherOrder) made.context.setOptions(SSL_OP_CIPHER_SERVER_PREFERENCE);
  refuseEngines(options);
  refuseCompression(options.certificateCompression);
  // The ciphers set the security level, by which the credentials are then judged.
  applyAlgorithms(handle, options);
  applyTrust(made.context, options);
  applyCredentials(made.context, options);
  applySessions(handle, options);
  return made;
}
