import type { Blocking } from '../../engine/blocking.ts';
import type { Binary, Secret, SecretHandle } from './handles.ts';

export function fillRandom(buffer: Binary): void;
export const randomBytes: Blocking<[size: number], ArrayBuffer>;
/** The text of sixteen bytes, which it wipes. */
export function takeUuid(source: Uint8Array, start: number): string;
/** Neither shared nor resizable. */
export function hasPlainMemory(view: ArrayBufferView): boolean;
/** Calls back as a job of the pool would. */
export function answerLater(callback: () => void): void;
/** In a time that depends only on the lengths. */
export function sameBytes(first: Binary, second: Binary): boolean;
export function secretImport(bytes: Secret): SecretHandle;
export const secretGenerate: Blocking<[size: number], SecretHandle>;
export function secretExport(key: SecretHandle): ArrayBuffer;
export function secretSize(key: SecretHandle): number;
export function secretEquals(key: SecretHandle, other: SecretHandle): boolean;
export function isFipsEnabled(): boolean;
/** Only once there is a secure heap. */
export function secureBytesUsed(): number;
export function opensslVersionNumber(): number;
