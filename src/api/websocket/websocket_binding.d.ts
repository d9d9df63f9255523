export interface FrameReader {
  readonly native: 'FrameReader';
}

export function newReader(allowsCompression: boolean, limit: number): FrameReader;
/** Text, bytes, or the reason for a failure. Undefined when the input has run out. */
export function readMessage(
  reader: FrameReader,
  bytes: Uint8Array,
  facts: Uint32Array,
): string | ArrayBuffer | undefined;
export function writeFrame(
  frame: Uint8Array,
  opcode: number,
  payload: string | Uint8Array,
  size: number,
  mask: number,
): void;
