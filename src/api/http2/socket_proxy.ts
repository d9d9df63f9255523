// The stand-ins for the socket that a session and a compatible request or response give out. Whatever would
// disturb the other streams is refused, or is turned on the session or the stream.
import type { Readable } from '../stream/readable.ts';
import { http2Error } from './errors.ts';
import { kState } from './members.ts';
import type { SessionState } from './session_state.ts';
import type { Http2Stream } from './stream.ts';

const traffic = ['write', 'read', 'pause', 'resume'];
const refusedOnSession = new Set<unknown>([
  ...traffic,
  'destroy',
  'emit',
  'end',
  'setEncoding',
  'setKeepAlive',
  'setNoDelay',
]);
const sessionMembers = new Set<unknown>(['setTimeout', 'ref', 'unref']);
const refusedOnStream = new Set<unknown>(traffic);
const streamMembers = new Set<unknown>(['on', 'once', 'end', 'emit', 'destroy', 'destroyed', 'readable', 'writable']);

/** `holderOf` says which object has a property. With no property, it gives the one to pass for. */
function proxyOver(target: object, holderOf: (key?: string | symbol) => object, read = Reflect.get): object {
  return new Proxy(target, {
    get(_, key) {
      const holder = holderOf(key);
      const value: unknown = read(holder, key);
      return typeof value === 'function' && key !== 'constructor' ? value.bind(holder) : value;
    },
    set: (_, key, value) => Reflect.set(holderOf(key), key, value),
    has: (_, key) => key in holderOf(),
    getPrototypeOf: () => Reflect.getPrototypeOf(holderOf()),
  });
}

export function sessionSocket(session: SessionState): object {
  return proxyOver({}, (key) => {
    if (sessionMembers.has(key)) return session.owner;
    if (refusedOnSession.has(key)) throw http2Error('NO_SOCKET_MANIPULATION');
    if (session.socket === undefined) throw http2Error('SOCKET_UNBOUND');
    return session.socket;
  });
}

/** The request that reads a stream, if there is one. */
export const kRequest: unique symbol = Symbol('request');
const kSocket: unique symbol = Symbol('socket');

export type ServedStream = Http2Stream & { [kRequest]?: Readable; [kSocket]?: object };

export function streamSocket(stream: ServedStream): object {
  const { session } = stream[kState];
  const holderOf = (key?: string | symbol): object => {
    if (streamMembers.has(key)) return stream;
    if (refusedOnStream.has(key)) throw http2Error('NO_SOCKET_MANIPULATION');
    if (stream.session === undefined) return stream;
    return key === 'setTimeout' ? session.owner : (session.socket ?? stream);
  };
  // Packages take an unreadable socket to mean that the request has been read.
  const read = (holder: object, key: PropertyKey): unknown =>
    key === 'readable' ? !stream.destroyed && (stream[kRequest] ?? stream).readable : Reflect.get(holder, key);
  return (stream[kSocket] ??= proxyOver(stream, holderOf, read as typeof Reflect.get));
}
