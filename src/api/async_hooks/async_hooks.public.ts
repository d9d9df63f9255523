import { lazy } from '../../engine/lazy.ts';
import { AsyncLocalStorage } from './async_local_storage.ts';
import { AsyncResource } from './async_resource.ts';
import { executionAsyncId, executionAsyncResource, type HookCallbacks, triggerAsyncId } from './execution.ts';

const hookApi = lazy(() => import('./create_hook.ts'));

function createHook(callbacks: HookCallbacks): object {
  return new (hookApi().AsyncHook)(callbacks);
}

export default {
  AsyncLocalStorage,
  createHook,
  executionAsyncId,
  triggerAsyncId,
  executionAsyncResource,
  AsyncResource,
};
