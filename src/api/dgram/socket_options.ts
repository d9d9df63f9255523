// The part of dgram.Socket that only sets and reads options on its descriptor.
import { errorMessage, errorName } from '../../engine/engine_binding.js';
import { codedError, missingArgs } from '../../engine/errors.ts';
import { validateNumber, validateString } from '../../engine/validate.ts';
import { EventEmitter } from '../events/emitter.ts';
import { EINVAL } from '../net/descriptor.ts';
import { socketOption } from '../net/socket_binding.js';
import { errnoException } from '../util/system_errors.ts';
import { changeMembership, setMulticastInterface } from './datagram_binding.js';
import { bindDatagrams, type DatagramHandle } from './datagram_handle.ts';

export function runningHandle(socket: Tunable): DatagramHandle {
  if (socket._handle === null) throw codedError(Error, 'ERR_SOCKET_DGRAM_NOT_RUNNING', 'Not running');
  return socket._handle;
}

export function check(status: number, syscall: string): void {
  if (status < 0) throw errnoException(status, syscall);
}

function setForFamily(socket: Tunable, name: 'hops' | 'multicastHops' | 'multicastLoop', value: number): number {
  return socketOption(runningHandle(socket).fd, `${name}${socket.type === 'udp4' ? 4 : 6}`, value | 0);
}

function bufferSize(socket: Tunable, direction: 'recv' | 'send', size?: number): number {
  const option = direction === 'recv' ? 'receiveBuffer' : 'sendBuffer';
  const errno = size !== undefined && size > 0x7fffffff ? EINVAL : socketOption(runningHandle(socket).fd, option, size);
  if (errno >= 0) return errno;
  const info = { errno, code: errorName(errno), message: errorMessage(errno), syscall: `uv_${direction}_buffer_size` };
  const message = `Could not get or set buffer size: ${info.syscall} returned ${info.code} (${info.message})`;
  const error = codedError(Error, 'ERR_SOCKET_BUFFER_SIZE', message);
  Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
  throw Object.assign(error, { info, errno, syscall: info.syscall });
}

function checkedSize(size: number): number {
  if (size >>> 0 === size) return size;
  throw codedError(TypeError, 'ERR_SOCKET_BAD_BUFFER_SIZE', 'Buffer size must be a positive integer');
}

function setMembership(socket: Tunable, call: string, group: unknown, local: unknown, source?: string): void {
  const handle = runningHandle(socket);
  if (!group) throw missingArgs('multicastAddress');
  if (handle.fd < 0) handle.fd = bindDatagrams({ type: socket.type, reuseAddr: true });
  const join = call.startsWith('add');
  check(changeMembership(handle.fd, join, `${group}`, local ? `${local}` : undefined, source), call);
}

function setSourceMembership(socket: Tunable, call: string, source: unknown, group: unknown, local: unknown): void {
  runningHandle(socket);
  validateString(source, 'sourceAddress');
  validateString(group, 'groupAddress');
  setMembership(socket, call, group, local, source);
}

export class Tunable extends EventEmitter {
  declare type: 'udp4' | 'udp6';
  /** Null once closed. */
  declare _handle: DatagramHandle | null;

  setBroadcast(flag: unknown): void {
    check(socketOption(runningHandle(this).fd, 'broadcast', flag ? 1 : 0), 'setBroadcast');
  }

  setTTL(ttl: number): number {
    validateNumber(ttl, 'ttl');
    check(ttl < 1 || ttl > 255 ? EINVAL : setForFamily(this, 'hops', ttl), 'setTTL');
    return ttl;
  }

  setMulticastTTL(ttl: number): number {
    validateNumber(ttl, 'ttl');
    check(setForFamily(this, 'multicastHops', ttl), 'setMulticastTTL');
    return ttl;
  }

  setMulticastLoopback<T>(flag: T): T {
    check(setForFamily(this, 'multicastLoop', flag ? 1 : 0), 'setMulticastLoopback');
    return flag;
  }

  setMulticastInterface(address: string): void {
    const { fd } = runningHandle(this);
    validateString(address, 'interfaceAddress');
    check(setMulticastInterface(fd, address), 'setMulticastInterface');
  }

  addMembership(group: string, local?: string): void {
    setMembership(this, 'addMembership', group, local);
  }

  dropMembership(group: string, local?: string): void {
    setMembership(this, 'dropMembership', group, local);
  }

  addSourceSpecificMembership(source: string, group: string, local?: string): void {
    setSourceMembership(this, 'addSourceSpecificMembership', source, group, local);
  }

  dropSourceSpecificMembership(source: string, group: string, local?: string): void {
    setSourceMembership(this, 'dropSourceSpecificMembership', source, group, local);
  }

  setRecvBufferSize(size: number): void {
    bufferSize(this, 'recv', checkedSize(size));
  }

  setSendBufferSize(size: number): void {
    bufferSize(this, 'send', checkedSize(size));
  }

  getRecvBufferSize(): number {
    return bufferSize(this, 'recv');
  }

  getSendBufferSize(): number {
    return bufferSize(this, 'send');
  }

  getSendQueueSize(): number {
    return runningHandle(this).unsent.reduce((size, { bytes }) => size + bytes.byteLength, 0);
  }

  getSendQueueCount(): number {
    return runningHandle(this).unsent.length;
  }
}
