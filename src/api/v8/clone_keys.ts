// Keys and certificates in a structured clone. They travel in their standard encodings, so that no
// OpenSSL object is shared between threads.
import { lazy } from '../../engine/lazy.ts';
import type { KeyObject, KeyType } from '../crypto/key_object.ts';
import type { WebKey } from '../crypto/web/crypto_key.ts';
import type { X509Certificate } from '../crypto/x509.ts';
import { isCryptoKey, isKeyObject } from '../util/key_brands.ts';
import type { Description } from './clone_protocol.ts';

const keyObjects = lazy(() => import('../crypto/key_object.ts'));
const keyInput = lazy(() => import('../crypto/key_input.ts'));
const keyOutput = lazy(() => import('../crypto/key_encoding.ts'));
const secrets = lazy(() => import('../crypto/secret_binding.js'));
const webKeys = lazy(() => import('../crypto/web/crypto_key.ts'));
const certificates = lazy(() => import('../crypto/x509.ts'));

const encodings = { public: { format: 'der', type: 'spki' }, private: { format: 'der', type: 'pkcs8' } };

function describeKeyObject(key: KeyObject): Description {
  const { typeOf, handleOf, secretHandleOf } = keyObjects();
  const type = typeOf(key);
  if (type === 'secret') return ['KeyObject', [type, secrets().secretExport(secretHandleOf(key))]];
  // A copy, in case the encoding lies in the Buffer pool among other data.
  return ['KeyObject', [type, new Uint8Array(keyOutput().exportKey(handleOf(key), type, encodings[type]) as never)]];
}

/** The cloneMethod of crypto's classes gives an instance, which is described here. */
export function described(value: object): Description {
  if (Array.isArray(value)) return value as Description;
  if (isKeyObject(value)) return describeKeyObject(value as KeyObject);
  if (isCryptoKey(value)) return ['CryptoKey', { ...webKeys().webKey(value, undefined as never) }];
  return ['X509Certificate', new Uint8Array((value as X509Certificate).raw)];
}

export function reviveKeyObject([type, key]: [KeyType, Uint8Array]): KeyObject {
  if (type === 'secret') return keyObjects().createSecretKey(key);
  return keyInput()[type === 'public' ? 'createPublicKey' : 'createPrivateKey']({ key, ...encodings[type] });
}

export const reviveCryptoKey = (key: WebKey): object => webKeys().toCryptoKey(key);
export const reviveCertificate = (encoded: Uint8Array): object => new (certificates().X509Certificate)(encoded);
