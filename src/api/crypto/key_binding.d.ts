import type { Blocking } from '../../engine/blocking.ts';
import type { Data, KeyHandle } from './handles.ts';

export interface Component {
  name: string;
  value: Data;
  isNumber: boolean;
}

export interface SignatureOptions {
  digest?: string | undefined;
  padding?: number | undefined;
  saltLength?: number | undefined;
  context?: Data | undefined;
  isP1363: boolean;
  isPrehashed: boolean;
}

export function keyAlgorithm(key: KeyHandle): string;
export function keyBits(key: KeyHandle): number;
export function keyEquals(key: KeyHandle, other: KeyHandle): boolean;
export function keyIsConsistent(key: KeyHandle): boolean;
export function keyNumber(key: KeyHandle, name: string, width: number): ArrayBuffer | undefined;
export function keyOctets(key: KeyHandle, name: string): ArrayBuffer | undefined;
export function keyText(key: KeyHandle, name: string): string | undefined;
export function keyInteger(key: KeyHandle, name: string): number | undefined;
export function keyFromComponents(algorithm: string, curve: string | undefined, components: Component[]): KeyHandle;
/** Without a structure, the key is PEM. */
export function readPrivateKey(encoded: Data, structure?: number, passphrase?: Data): KeyHandle;
export function loadPrivateKey(uri: string, passphrase?: Data): KeyHandle;
export function readPublicKey(encoded: Data, structure?: number, passphrase?: Data): KeyHandle;
export function writePublicKey(key: KeyHandle, structure: number, asPem: boolean): ArrayBuffer;
export function writePrivateKey(
  key: KeyHandle,
  structure: number,
  asPem: boolean,
  cipher?: string,
  passphrase?: Data,
): ArrayBuffer;
export const generateKey: Blocking<[algorithm: string, settings: string[]], KeyHandle>;
export const generateKeyLike: Blocking<[domain: KeyHandle], KeyHandle>;
export const sign: Blocking<[key: KeyHandle, data: Data, options: SignatureOptions], ArrayBuffer>;
export const verify: Blocking<[key: KeyHandle, data: Data, signature: Data, options: SignatureOptions], boolean>;
export const rsaCrypt: Blocking<
  [operation: number, key: KeyHandle, data: Data, padding: number, oaepDigest?: string, oaepLabel?: Data],
  ArrayBuffer
>;
export const encapsulate: Blocking<[key: KeyHandle], [sharedKey: ArrayBuffer, ciphertext: ArrayBuffer]>;
export const decapsulate: Blocking<[key: KeyHandle, ciphertext: Data], ArrayBuffer>;
export const agree: Blocking<[privateKey: KeyHandle, publicKey: KeyHandle], ArrayBuffer>;
