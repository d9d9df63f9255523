import type { Blocking } from '../../engine/blocking.ts';

type Path = string | Uint8Array;
type Position = number | bigint;
/** A string is written as UTF-8. */
type Payload = string | ArrayBufferView;
type StopFlag = Uint8Array | undefined;

/** Where stat and fstat leave a status: 18 doubles, then the same as 64-bit integers. */
export function statusSlots(): ArrayBuffer;
export const stat: Blocking<[path: Path, follow: number, ifMissing: number], true | undefined>;
export const fstat: Blocking<[fd: number], true>;
export const access: Blocking<[path: Path, mode: number], void>;
export const open: Blocking<[path: Path, flags: number, mode: number], number>;
export const close: Blocking<[fd: number], void>;
export const readFile: Blocking<
  [file: Path | number, flags: number, form: number, stop: StopFlag],
  string | ArrayBuffer
>;
export const read: Blocking<
  [fd: number, buffer: ArrayBufferView, offset: number, length: number, at: Position],
  number
>;
export const readv: Blocking<[fd: number, buffers: readonly ArrayBufferView[], at: Position], number>;
export const write: Blocking<[fd: number, data: Payload, offset: number, length: number, at: Position], number>;
export const writev: Blocking<[fd: number, buffers: readonly ArrayBufferView[], at: Position], number>;
export const writeFile: Blocking<
  [file: Path | number, data: Payload, flags: number, mode: number, stop: StopFlag],
  void
>;
export const fsync: Blocking<[fd: number], void>;
export const fdatasync: Blocking<[fd: number], void>;
export const ftruncate: Blocking<[fd: number, length: number], void>;
export const truncate: Blocking<[path: Path, length: number], void>;
