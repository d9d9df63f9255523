import { lazy } from '../../engine/lazy.ts';
import { AsyncLocalStorage } from './async_local_storage.ts';
import { AsyncResource } from './async_resource.ts';
import { executionAsyncId, executionAsyncResource, type HookCallbacks, triggerAsyncId } from './execution.ts';

const hookApi = lazy(() => import('./create_hook.ts'));

function createHook(callbacks: HookCallbacks): object {
  return new (hookApi().AsyncHook)(callbacks);
}

/** Keeping ids costs each callback something, so it begins when a program first asks for one. */
function asked<T>(read: () => T): () => T {
  const ask = () => {
    hookApi().keepIds();
    return read();
  };
  return Object.defineProperty(ask, 'name', { value: read.name });
}

export default {
  AsyncLocalStorage,
  createHook,
  executionAsyncId: asked(executionAsyncId),
  triggerAsyncId: asked(triggerAsyncId),
  executionAsyncResource: asked(executionAsyncResource),
  AsyncResource,
};
