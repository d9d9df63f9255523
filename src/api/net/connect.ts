// socket.connect(): look the host up, then try its addresses in turn, alternating between IPv6 and IPv4
// (RFC 8305). One address is the same walk with a list of one.
import { codedError, invalidArgType, invalidArgValue, missingArgs } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateBoolean, validateFunction, validateNumber, validateString } from '../../engine/validate.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { clearTimeout, setTimeout, type Timeout } from '../timers/timeouts.ts';
import { exceptionWithHostPort } from '../util/system_errors.ts';
import { bindTcp } from './bind.ts';
import { ConnectionHandle } from './connection_handle.ts';
import {
  checkedAttemptTimeout,
  getDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
} from './defaults.ts';
import { EALREADY, EINVAL, EISCONN, ETIMEDOUT, Kind } from './descriptor.ts';
import { blockedIp, checkedPort, invalidIp, isIP } from './ip.ts';
import { attachHandle, kExtras, kNoDelay, prepareReuse, type Socket } from './socket.ts';
import { closeDescriptor, openSocket } from './socket_binding.js';
import type { StreamHandle } from './stream_handle.ts';
import { startEntry } from './timing.ts';

const dns = lazy(() => import('../dns/dns.public.ts'));

const clientSockets = channel('net.client.socket');
const ADDRCONFIG = 32;

interface Candidate {
  address: string;
  family: number;
}

type LookupCallback = (error: Error | null, found: string | Candidate[], family: number) => void;

export interface ConnectOptions {
  path?: string | null;
  host?: string;
  port?: number | string;
  localAddress?: string;
  localPort?: number;
  family?: number | string;
  hints?: number;
  lookup?(host: string, options: object, callback: LookupCallback): void;
  autoSelectFamily?: boolean | null;
  autoSelectFamilyAttemptTimeout?: number | null;
}

/** A ConnectionHandle, or a layer above one that passes connect() down. */
type Connectable = StreamHandle & Pick<ConnectionHandle, 'connect'>;

/** `fd` may be the error of opening a socket. */
function connectHandle(
  handle: Connectable,
  fd: number,
  address: string,
  port: number | undefined,
  oncomplete: (status: number) => void,
): number {
  if (fd < 0) return fd;
  const request = { fd, oncomplete };
  const status = handle.connect(request, address, port);
  if (request.fd >= 0) closeDescriptor(request.fd); // an interceptor had no use for it
  return status;
}

function applyOptions(socket: Socket, handle: StreamHandle): void {
  if (socket[kNoDelay]) handle.setNoDelay(true);
  const extras = socket[kExtras];
  if (extras?.keepAlive)
    handle.setKeepAlive(true, extras.keepAliveDelay, extras.keepAliveInterval, extras.keepAliveCount);
  if (extras?.typeOfService !== undefined) handle.typeOfService(extras.typeOfService);
}

function announceConnected(socket: Socket): void {
  socket.connecting = false;
  socket._unrefTimer();
  socket.emit('connect');
  socket.emit('ready');
  if (socket._readableState.reading) socket._read();
  else if (!socket.isPaused()) socket.read(0);
}

/** The descriptor of the BoundSocket that the socket adopted, the first time. */
function takeBound(socket: Socket): number | undefined {
  const bound = socket[kExtras]?.bound;
  return bound === undefined || bound.closed ? undefined : bound.detach();
}

function connectPath(socket: Socket, handle: Connectable, path: string): void {
  const finish = (status: number): void => {
    if (socket._handle !== handle) return;
    if (status < 0) socket.destroy(exceptionWithHostPort(status, 'connect', path));
    else announceConnected(socket);
  };
  const fd = takeBound(socket) ?? openSocket(0, false);
  const status = connectHandle(handle, fd, path, undefined, finish);
  if (status < 0) finish(status);
}

function invalidFamily(family: unknown, host: string, port: number): Error {
  const message = `Invalid address family: ${family} ${host}:${port}`;
  return Object.assign(codedError(RangeError, 'ERR_INVALID_ADDRESS_FAMILY', message), { host, port });
}

/** Each address once, taking turns between the families and starting with the resolver's first choice. */
function interleave(candidates: Candidate[]): Candidate[] {
  if (candidates.length < 2) return candidates;
  const unique = [...new Map(candidates.map((candidate) => [candidate.address, candidate])).values()];
  const preferred = unique.filter(({ family }) => family === unique[0]?.family);
  const others = unique.filter(({ family }) => family !== unique[0]?.family);
  return unique.flatMap((_, i) => [preferred[i], others[i]]).filter((candidate) => candidate !== undefined);
}

class Dialler {
  readonly #socket: Socket;
  readonly #handle: Connectable;
  readonly #options: ConnectOptions;
  readonly #host: string;
  readonly #port: number;
  readonly #autoSelect: boolean;
  readonly #attemptMs: number;
  #candidates: Candidate[] = [];
  readonly #errors: Error[] = [];
  #timer: Timeout | undefined;

  constructor(socket: Socket, handle: Connectable, options: ConnectOptions) {
    const { localAddress, localPort, port, autoSelectFamily, autoSelectFamilyAttemptTimeout: attemptMs } = options;
    const host = options.host || 'localhost';
    validateString(host, 'options.host');
    if (host.includes('\0')) throw invalidArgValue('options.host', host, 'must be a string without null bytes');
    if (localAddress && isIP(localAddress) === 0) throw invalidIp(localAddress);
    if (localPort) validateNumber(localPort, 'options.localPort');
    if (port !== undefined && typeof port !== 'number' && typeof port !== 'string') {
      throw invalidArgType('options.port', ['number', 'string'], port);
    }
    this.#port = checkedPort(port ?? 0);
    this.#autoSelect = autoSelectFamily ?? getDefaultAutoSelectFamily();
    validateBoolean(this.#autoSelect, 'options.autoSelectFamily');
    this.#attemptMs = checkedAttemptTimeout(
      attemptMs ?? getDefaultAutoSelectFamilyAttemptTimeout(),
      'options.autoSelectFamilyAttemptTimeout',
    );
    this.#socket = socket;
    this.#handle = handle;
    this.#options = options;
    this.#host = host;
  }

  start(): void {
    const family = isIP(this.#host);
    if (family === 0) return this.#lookUp();
    this.#candidates = [{ address: this.#host, family }];
    if (this.#socket[kExtras]?.bound) this.#tryNext();
    else nextTick(() => this.#tryNext());
  }

  get #isWanted(): boolean {
    return this.#socket.connecting && this.#socket._handle === this.#handle;
  }

  #lookUp(): void {
    const { family, hints, localAddress } = this.#options;
    const lookup = this.#options.lookup ?? dns().default.lookup;
    validateFunction(lookup, 'options.lookup');
    const anyFamily = ![4, 6, 'IPv4', 'IPv6'].includes(family ?? 0);
    const all = this.#autoSelect && anyFamily && !localAddress;
    const request = { family, hints: hints || (anyFamily ? ADDRCONFIG : 0), ...(all && { all }) };
    this.#socket._host = this.#host;
    const onFound: LookupCallback = (error, found, foundFamily) => {
      if (all && !this.#isWanted) return;
      const entries = all && Array.isArray(found) ? found : [{ address: found as string, family: foundFamily }];
      const failure = this.#takeCandidates(error, entries);
      if (!this.#isWanted) return;
      // A look-up may answer at once, before the program has had its chance to listen for the error.
      if (failure) nextTick(() => this.#socket.destroy(failure));
      else this.#tryNext();
    };
    (lookup as NonNullable<ConnectOptions['lookup']>)(this.#host, request, onFound);
  }

  #takeCandidates(error: Error | null, entries: Candidate[]): Error | undefined {
    for (const { address, family } of entries) this.#socket.emit('lookup', error, address, family, this.#host);
    if (error) return error;
    const isAddress = (address: unknown): boolean => typeof address === 'string' && isIP(address) !== 0;
    this.#candidates = interleave(
      entries.filter(({ address, family }) => isAddress(address) && (family === 4 || family === 6)),
    );
    if (this.#candidates.length === 0) {
      const [first] = entries;
      return isAddress(first?.address)
        ? invalidFamily(first?.family, this.#host, this.#port)
        : invalidIp(first?.address);
    }
    if (this.#candidates.length > 1) this.#socket.autoSelectFamilyAttemptedAddresses = [];
    this.#socket._unrefTimer();
    return undefined;
  }

  #tryNext(): void {
    if (!this.#isWanted) return;
    const candidate = this.#candidates[this.#errors.length];
    if (candidate === undefined) return this.#giveUp();
    const error = this.#attempt(candidate);
    if (error !== undefined) this.#fail(error);
  }

  #attempt({ address, family }: Candidate): Error | undefined {
    const socket = this.#socket;
    const port = this.#port;
    socket.emit('connectionAttempt', address, port, family);
    if (!this.#isWanted) return undefined;
    if (socket[kExtras]?.blockList?.check(address, `ipv${family}`)) return blockedIp(address);
    socket.autoSelectFamilyAttemptedAddresses?.push(`${address}:${port}`);

    const fd = takeBound(socket) ?? this.#openSocket(family);
    if (typeof fd !== 'number') return fd;
    const refused = (status: number, local?: string): Error => {
      const error = exceptionWithHostPort(status, 'connect', address, port, local);
      socket.emit('connectionAttemptFailed', address, port, family, error);
      return error;
    };
    const report = startEntry('net', 'connect', { host: address, port });
    const onOutcome = (outcome: number): void => {
      clearTimeout(this.#timer);
      if (!this.#isWanted) return;
      if (outcome < 0) return this.#fail(refused(outcome));
      announceConnected(socket);
      report?.();
    };
    const status = connectHandle(this.#handle, fd, address, port, onOutcome);
    if (status < 0) return refused(status);
    applyOptions(socket, this.#handle);

    if (this.#errors.length + 1 === this.#candidates.length) return undefined;
    this.#timer = setTimeout(() => {
      socket.emit('connectionAttemptTimeout', address, port, family);
      this.#fail(exceptionWithHostPort(ETIMEDOUT, 'connect', address, port));
    }, this.#attemptMs).unref();
    return undefined;
  }

  #openSocket(family: number): number | Error {
    const { localAddress, localPort } = this.#options;
    if (!localAddress && !localPort) return openSocket(family, false);
    const address = localAddress || (family === 4 ? '0.0.0.0' : '::');
    const bound = isIP(address) === family ? bindTcp(address, (localPort ?? 0) & 0xffff) : EINVAL;
    return typeof bound === 'number' ? exceptionWithHostPort(bound, 'bind', address, localPort) : bound.detach();
  }

  #fail(error: Error): void {
    this.#errors.push(error);
    this.#tryNext();
  }

  #giveUp(): void {
    const [first] = this.#errors as (Error & { code?: string })[];
    const isSeveral = this.#errors.length > 1;
    this.#socket.destroy(isSeveral ? Object.assign(new AggregateError(this.#errors), { code: first?.code }) : first);
  }
}

export function connect(socket: Socket, options: ConnectOptions, callback: (() => void) | null): void {
  if (clientSockets.hasSubscribers) clientSockets.publish({ socket });
  if (callback !== null) socket.once('connect', callback);
  const { path } = options;
  if (options.port === undefined && (path === undefined || path === null))
    throw missingArgs(['options', 'port', 'path']);
  if (path) validateString(path, 'options.path');

  // A signal that was aborted from the start has an error on its way, and no connection should follow it.
  if (socket.errored?.name === 'AbortError' && !socket._readableState.errorEmitted) return;
  prepareReuse(socket);
  if (socket._handle !== null && socket._handle.fd >= 0) {
    const status = socket.connecting ? EALREADY : EISCONN;
    socket.destroy(exceptionWithHostPort(status, 'connect', path || options.host, Number(options.port)));
    return;
  }
  const handle = (socket._handle ?? new ConnectionHandle(-1, path ? Kind.unix : Kind.tcp)) as Connectable;
  if (socket._handle === null) attachHandle(socket, handle);
  socket._unrefTimer();
  socket.connecting = true;
  if (path) connectPath(socket, handle, path);
  else new Dialler(socket, handle, options).start();
}
