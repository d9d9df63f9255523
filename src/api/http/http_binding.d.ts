// message_reader.ts and sending.ts wrap these.
import type { NativeStream } from '../net/connection_binding.js';

export interface NativeParser {
  readonly native: 'Parser';
}
/** A head or trailers, a piece of body, or a fault. */
export type StepValue = string | ArrayBuffer | [code: string, reason: string] | undefined;

export function shareFacts(memory: ArrayBuffer): void;
export function methodNames(): string[];
export function newParser(kind: number, strictness: number, limit: number): NativeParser;
export function resetParser(parser: NativeParser, kind: number, strictness: number, limit: number): void;
export function tapStream(parser: NativeParser, stream: NativeStream, onInput: () => void): boolean;
export function untapStream(parser: NativeParser, stream: NativeStream): void;
export function parseTapped(parser: NativeParser): StepValue;
export function copyParsed(parser: NativeParser, out: Uint8Array): void;
export function takeTapped(parser: NativeParser, fromStart: boolean): ArrayBuffer;
export function parseBytes(parser: NativeParser, bytes: Uint8Array, offset: number): StepValue;
export function finishParsing(parser: NativeParser): StepValue;
export function skipBody(parser: NativeParser): void;
export function maskBytes(
  source: ArrayBufferView,
  mask: ArrayBufferView,
  output: ArrayBufferView,
  offset: number,
  length: number,
): void;
export function writeMessage(
  stream: NativeStream,
  before: string,
  body: string | Uint8Array,
  after: string,
  moreFollows: boolean,
): number;
