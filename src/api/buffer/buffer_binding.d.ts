// Offsets count bytes, and a range is clamped to its buffer. `encoding` comes from encodingId().
// Leaving out an end, or an encoding that is UTF-8, makes a call quicker.
import type { HandedBytes } from './handed_bytes.ts';

type Source = ArrayBufferView | ArrayBufferLike;

export function allocate(size: number, zeroed: boolean): ArrayBuffer;
/** Allocates the memory that encodeIntoPool writes to. It cannot be transferred. */
export function renewPool(size: number, zeroed: boolean): ArrayBuffer;
/** Takes the sum of the encoding and the start, which is a multiple of 8. */
export function encodeIntoPool(string: string, startAndEncoding: number): number;
export function paddingToAlign(buffer: ArrayBuffer, offset: number, alignment: number): number;
export function decode(buffer: Source, encoding: number | undefined, start: number, end: number): string;
export function decodeWhole(buffer: Source, encoding?: number): string;
export function encodeInto(buffer: Source, string: string, encoding: number, start: number, end: number): number;
export function writeUtf8(buffer: Source, string: string, start?: number, end?: number): number;
export function encodeWhole(string: string, encoding: number): ArrayBuffer;
/** For an array that shares its memory with nothing. */
export function encodeApart(string: string, encoding?: number): HandedBytes;
export function openTray(): ArrayBuffer;
export function utf8Size(string: string): number;
/** Exact, but only a bound for base64 and hex. */
export function encodedSize(string: string, encoding: number): number;
export function copyRange(source: Source, target: Source, targetStart: number, start: number, end: number): number;
/** Takes `start << 10 | size`. */
export function copySmall(source: Source, target: Source, targetStart: number, startAndSize: number): void;
export function compareBytes(left: Source, right: Source): -1 | 0 | 1;
export function compareRanges(
  left: Source,
  leftStart: number,
  leftEnd: number,
  right: Source,
  rightStart: number,
  rightEnd: number,
): -1 | 0 | 1;
export function fillWithPattern(buffer: Source, pattern: Source, start: number, end: number): void;
/** For at most 256 bytes of UTF-8. */
export function fillWithText(buffer: Source, text: string, start?: number, end?: number): void;
/** The offset of a match that lies wholly in the range, or -1. `wide` matches 16-bit units. */
export function findFirst(buffer: Source, needle: Source, start: number, end?: number, wide?: boolean): number;
export function findLast(buffer: Source, needle: Source, start: number, end: number, wide: boolean): number;
/** For at most 256 bytes of UTF-8. */
export function findFirstText(buffer: Source, needle: string, start: number, end?: number): number;
export function findFirstByte(buffer: Source, byte: number, start: number, end?: number): number;
/** Takes `start << 8 | byte`, and searches to the end of a buffer of under 4 MiB. */
export function findNearByte(buffer: Source, startAndByte: number): number;
export function findLastByte(buffer: Source, byte: number, start: number, end: number): number;
export function swap16(buffer: Source): void;
export function swap32(buffer: Source): void;
export function swap64(buffer: Source): void;
export function isUtf8(input: Source): boolean;
export function isAscii(input: Source): boolean;
export function isLatin1(input: string): boolean;
/** Of valid UTF-8. */
export function utf16Length(input: Source, end: number): number;
/** A number stands for a failure: 1 for a digit left over, 0 for a bad character. */
export function decodeForgivingBase64(input: string): string | 0 | 1;
/** Undefined unless the text is all Latin-1. */
export function latin1ToBase64(input: string): string | undefined;
export function extraKeys(buffer: object, withHidden: boolean): (string | symbol)[];
export function spacedHex(buffer: Source, end: number): string;
