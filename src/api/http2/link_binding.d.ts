// link.h and engine.h describe these. A negative result is an nghttp2 error.
import type { NativeStream } from '../net/connection_binding.js';

export interface Link {
  readonly native: 'Link';
}

type Listener = (notice: number, id: number, first: number, second: number, payload: never) => void;

export function newLink(options: object, listener: Listener): Link;
export function attach(link: Link, transport: NativeStream, prefersCopies: boolean): void;
export function sendGoaway(link: Link, code: number, lastStreamId: number, opaqueData: ArrayBufferView): void;
export function close(link: Link, code: number): void;
export function receive(link: Link, bytes: Uint8Array): void;
export function request(link: Link, block: string, hasBody: boolean): number;
export function promise(link: Link, parent: number, block: string): number;
export function respond(link: Link, id: number, block: string, hasBody: boolean): void;
export function inform(link: Link, id: number, block: string): void;
export function writeHeld(link: Link, id: number, bytes: Uint8Array): number;
export function writeCopy(link: Link, id: number, bytes: Uint8Array): number;
export function writeText(link: Link, id: number, text: string, encoding: number): number;
export function queuedBytes(link: Link, id: number): number;
export function endBody(link: Link, id: number, wantsTrailers: boolean): void;
export function sendTrailers(link: Link, id: number, block: string): void;
export function reset(link: Link, id: number, code: number): void;
export function setReading(link: Link, id: number, reading: boolean): void;
export function sendSettings(link: Link, packed: Uint8Array): number;
export function sendPing(link: Link, payload: ArrayBufferView): void;
export function sendAltSvc(link: Link, id: number, origin: string, alt: string): void;
export function sendOrigins(link: Link, origins: string[]): void;
export function setNextStreamId(link: Link, id: number): number;
export function setWindowSize(link: Link, size: number): number;
/** In the order of the keys of `session.state`. */
export function sessionFacts(link: Link): number[];
export function streamFacts(
  link: Link,
  id: number,
): [state: number, localClose: number, remoteClose: number, window: number];
export function frameCounts(link: Link): [received: number, sent: number];
export function describeError(error: number): string;
