import type { Blocking } from '../../engine/blocking.ts';
import type { Binary, Data, Handle, Secret } from './handles.ts';

export type CipherMethod = Handle<'cipher method'>;
export type CipherHandle = Handle<'cipher'>;

export interface CipherInfo {
  mode: string;
  name: string;
  nid: number;
  keyLength: number;
  blockSize: number;
  ivLength: number;
}

type Setup = [method: CipherMethod, encrypts: boolean, key: Secret, iv: Data];

export function cipherNames(): string[];
export function cipherNameOf(nid: number): string | undefined;
export function findCipher(name: string): CipherMethod | undefined;
export function describeCipher(method: CipherMethod, keyLength?: number, ivLength?: number): CipherInfo | undefined;
export function cipherCreate(...args: [...Setup, tagLength?: number]): CipherHandle;
export function cipherUpdate(cipher: CipherHandle, data: Data): ArrayBuffer;
export function cipherFinish(cipher: CipherHandle): ArrayBuffer;
export function cipherSetPadding(cipher: CipherHandle, pads: boolean): boolean;
export function cipherAddAssociatedData(cipher: CipherHandle, data: Binary, plaintextLength?: number): boolean;
export function cipherSetTag(cipher: CipherHandle, tag: Binary): boolean;
export function cipherTag(cipher: CipherHandle): ArrayBuffer | undefined;
export const cryptWhole: Blocking<[...Setup, data: Binary, tagLength?: number, associatedData?: Binary], ArrayBuffer>;
