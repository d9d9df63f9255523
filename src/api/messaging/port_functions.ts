// The functions of worker_threads that take a port.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { markUncloneable } from '../v8/serialization_binding.js';
import { Link } from './link.ts';
import { reopen } from './port_binding.js';
import { portLinks, postThrough } from './transfer_list.ts';

const broadcasts = lazy(() => import('./broadcast_channel.ts'));
const contexts = lazy(() => import('../vm/contexts.ts'));

const notAPort = () =>
  codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');

export function receiveMessageOnPort(port: object): { message: unknown } | undefined {
  const link = portLinks.get(port) ?? broadcasts().broadcastLinkOf(port);
  if (link === undefined) throw notAPort();
  return link.take();
}

export function markAsUncloneable(value: unknown): void {
  if (Object(value) === value) markUncloneable(value as object);
}

/** The port that results belongs to the context, as its messages do. It is no EventTarget. */
export function moveMessagePortToContext(port: object, context: unknown): object {
  const old = portLinks.get(port);
  if (old === undefined) throw notAPort();
  if (!old.isOpen) throw codedError(Error, 'ERR_CLOSED_MESSAGE_PORT', 'Cannot send data on closed MessagePort');
  const { Object: LocalObject } = contexts().globalOf(context, 'contextifiedSandbox') as typeof globalThis;
  const local = <T>(fields: T) => Object.assign(new LocalObject(), fields);
  const fire = (type: string) => (data: unknown, ports?: object[]) => {
    const handler: unknown = Reflect.get(moved, `on${type}`);
    if (typeof handler === 'function') handler.call(moved, local({ type, data, target: moved, ports: ports ?? [] }));
  };
  const link = new Link(reopen(old.handle), { message: fire('message'), failure: fire('messageerror') }, local({}));
  const moved: object = Object.create(
    local({
      postMessage: (value: unknown, transferList: unknown) => postThrough(link, value, transferList) || undefined,
      start: () => void link.setFlowing(true),
      close: () => link.close(),
      ref: () => void link.setReferenced(true),
      unref: () => void link.setReferenced(false),
      hasRef: () => link.hasRef(),
    }),
  );
  portLinks.set(moved, link.setReferenced(true));
  return moved;
}
