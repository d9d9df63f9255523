import type { Blocking } from '../../engine/blocking.ts';
import type { Binary, Secret } from './handles.ts';

export const generatePrime: Blocking<[bits: number, isSafe: boolean, add?: Binary, rem?: Binary], ArrayBuffer>;
export const isPrime: Blocking<[candidate: Binary], boolean>;
export function checkNumber(number: Binary): void;
export function dhGroupPrime(name: string): ArrayBuffer;
export function dhGeneratePrime(bits: number, generator: number): ArrayBuffer;
export function dhCheck(prime: Binary, generator: Binary): number;
export function dhGenerateKeys(
  prime: Binary,
  generator: Binary,
  privateKey?: Secret,
): [privateKey: ArrayBuffer, publicKey: ArrayBuffer];
export function dhComputeSecret(prime: Binary, generator: Binary, own: Secret | undefined, peer: Binary): ArrayBuffer;
export function curveNames(): string[];
export function canonicalCurve(name: string): string;
export function ecGenerateScalar(curve: string): ArrayBuffer;
export function ecPublicPoint(curve: string, scalar: Secret): ArrayBuffer;
export function ecConvertPoint(curve: string, point: Binary, form: number): ArrayBuffer;
export function ecComputeSecret(curve: string, scalar: Secret, peerPoint: Binary): ArrayBuffer;
