// util.aborted. The signal holds its listener only while the resource lives.
import { invalidArgType } from '../../engine/errors.ts';
import { type AbortSignalLike, validateAbortSignal } from '../../engine/validate.ts';

const abandoned = new FinalizationRegistry<() => void>((stopListening) => stopListening());

// Apart from `aborted`, so that no closure here can hold the resource.
function listen(signal: AbortSignalLike, resource: WeakRef<object>): [Promise<unknown>, () => void] {
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const listener = (event?: unknown) => {
    if (resource.deref() !== undefined) resolve(event);
  };
  signal.addEventListener('abort', listener, { once: true });
  return [promise, () => signal.removeEventListener('abort', listener)];
}

export async function aborted(signal: AbortSignalLike, resource: object): Promise<unknown> {
  if (signal === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  if (Object(resource) !== resource) throw invalidArgType('resource', 'object', resource);
  if (signal.aborted) return undefined;
  const [promise, stopListening] = listen(signal, new WeakRef(resource));
  abandoned.register(resource, stopListening);
  return promise;
}
