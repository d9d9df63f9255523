// The handle of a UDP socket, with the datagrams that wait for room in the kernel.
import { asResource } from '../../engine/async_context.ts';
import { nextTick } from '../../engine/ticks.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { FastBuffer } from '../buffer/fast_buffer.ts';
import { EAGAIN, ECANCELED, EINVAL, Kind } from '../net/descriptor.ts';
import { type AddressInfo, Handle } from '../net/handle.ts';
import { bindSocket, closeDescriptor, kindOf, openSocket, socketOption } from '../net/socket_binding.js';
import { copyFromWindow, openWindow } from '../net/window.ts';
import { exceptionWithHostPort } from '../util/system_errors.ts';
import {
  closeDatagrams,
  type NativeDatagrams,
  newDatagrams,
  sendDatagram,
  watchDatagrams,
} from './datagram_binding.js';

export interface DatagramEndpoint {
  type: 'udp4' | 'udp6';
  fd?: number | undefined;
  address?: string | undefined;
  port?: number | undefined;
  reuseAddr?: boolean | undefined;
  reusePort?: boolean | undefined;
  ipv6Only?: boolean | undefined;
}

export type Sent = (error: Error | null, size?: number) => void;

export interface Datagram {
  bytes: ArrayBufferView;
  address: string | undefined;
  port: number;
  /** As the program gave it, for an error. */
  host: string | undefined;
  callback: Sent | undefined;
}

function report({ host, port, callback }: Datagram, status: number): void {
  if (callback === undefined) return;
  if (status >= 0) nextTick(callback, null, status);
  else nextTick(callback, exceptionWithHostPort(status, 'send', host, port));
}

/** Gives a descriptor or an error. */
export function bindDatagrams(endpoint: DatagramEndpoint): number {
  const { type, address = type === 'udp4' ? '0.0.0.0' : '::', port = 0 } = endpoint;
  if (endpoint.fd !== undefined) return kindOf(endpoint.fd) === Kind.udp ? endpoint.fd : EINVAL;
  const fd = openSocket(type === 'udp4' ? 4 : 6, true);
  if (fd < 0) return fd;
  let status = endpoint.reuseAddr ? socketOption(fd, 'reuseAddress', 1) : 0;
  if (endpoint.reusePort) status ||= socketOption(fd, 'reusePort', 1);
  if (endpoint.ipv6Only) status ||= type === 'udp4' ? EINVAL : socketOption(fd, 'ipv6Only', 1);
  status ||= type === 'udp4' && address.includes(':') ? EINVAL : bindSocket(fd, address, port & 0xffff);
  if (status < 0) closeDescriptor(fd);
  return status || fd;
}

export class DatagramHandle extends Handle {
  owner: object | undefined = undefined;
  readonly unsent: Datagram[] = [];
  #lastSender = '';
  #native: NativeDatagrams | undefined;
  #onMessage: ((message: Buffer | number, from?: AddressInfo & { size: number }) => void) | undefined;

  constructor(fd: number) {
    super(fd, Kind.udp, 'UDPWrap');
  }

  /** An error comes as a number. */
  receive(onMessage: (message: Buffer | number, from?: AddressInfo & { size: number }) => void): void {
    this.#onMessage = onMessage;
    this.applyReference();
  }

  send(datagram: Datagram): void {
    if (this.unsent.length === 0 && this.#trySend(datagram)) return;
    this.unsent.push(datagram);
    this.applyReference();
  }

  #trySend(datagram: Datagram): boolean {
    const status = sendDatagram(this.fd, datagram.bytes, datagram.address, datagram.port);
    if (status !== EAGAIN) report(datagram, status);
    return status !== EAGAIN;
  }

  #sendUnsent(): void {
    const blocked = this.unsent.findIndex((datagram) => !this.#trySend(datagram));
    this.unsent.splice(0, blocked < 0 ? this.unsent.length : blocked);
    this.applyReference();
  }

  #onNews(bytes: ArrayBuffer | number | undefined, sender: string | undefined, version: number, port: number): void {
    if (bytes === undefined) return this.#sendUnsent();
    if (typeof bytes === 'number' && bytes < 0) return this.#onMessage?.(bytes);
    const address = (this.#lastSender = sender ?? this.#lastSender);
    const message = typeof bytes === 'number' ? copyFromWindow(bytes) : new FastBuffer(bytes);
    this.#onMessage?.(message, { address, family: version === 4 ? 'IPv4' : 'IPv6', port, size: message.length });
  }

  protected override applyReference(): void {
    if (this.fd < 0 || this.#onMessage === undefined) return;
    openWindow();
    this.#native ??= asResource('UDPWRAP', this, () => newDatagrams(this.fd, this.#onNews.bind(this)));
    watchDatagrams(this.#native, true, this.unsent.length > 0, this.referenced);
  }

  protected override release(): void {
    if (this.#native === undefined) super.release();
    else closeDatagrams(this.#native);
    for (const datagram of this.unsent.splice(0)) report(datagram, ECANCELED);
  }
}
