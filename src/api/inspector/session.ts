// inspector.Session. libnode ships no header for V8's inspector, so rondo answers by itself the methods that V8's other
// interfaces allow. Monitoring agents open a session in every process, and use it only when a profile is asked for.
import { codedError, notBuilt } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateFunction, validateObject, validateString } from '../../engine/validate.ts';
import { EventEmitter } from '../events/emitter.ts';
import { role } from '../process/role.ts';
import type { Domain, Notify, Params } from './protocol.ts';

const profilers = lazy(() => import('./profilers.ts'));
const runtimeDomain = lazy(() => import('./runtime_domain.ts'));

type Callback = (error: unknown, result?: unknown) => void;

const domainMakers = new Map<string, (notify: Notify) => Domain>([
  ['Profiler', () => profilers().cpuProfiler()],
  ['HeapProfiler', (notify) => profilers().heapProfiler(notify)],
  ['Runtime', () => runtimeDomain().runtime()],
]);

export class Session extends EventEmitter {
  /** Those that have been used. Undefined unless connected. */
  #domains: Map<string, Domain> | undefined;

  connect(): void {
    if (this.#domains !== undefined) {
      throw codedError(Error, 'ERR_INSPECTOR_ALREADY_CONNECTED', 'The inspector session is already connected');
    }
    this.#domains = new Map();
  }

  connectToMainThread(): void {
    if (role.isMainThread) throw codedError(Error, 'ERR_INSPECTOR_NOT_WORKER', 'Current thread is not a worker');
    throw notBuilt('session.connectToMainThread');
  }

  disconnect(): void {
    for (const domain of this.#domains?.values() ?? []) domain.disable();
    this.#domains = undefined;
  }

  /** As in Node, the callback runs before this returns, and a failure is told to the callback alone. */
  post(method: string, params?: object | Callback, callback?: Callback): void {
    validateString(method, 'method');
    if (typeof params === 'function' && !callback) [params, callback] = [undefined, params as Callback];
    if (params) validateObject(params, 'params');
    if (callback) validateFunction(callback, 'callback');
    if (this.#domains === undefined) throw codedError(Error, 'ERR_INSPECTOR_NOT_CONNECTED', 'Session is not connected');
    let result: unknown;
    try {
      result = this.#call(this.#domains, method, (params || {}) as Params) ?? {};
    } catch (error) {
      callback?.(error);
      return;
    }
    if (result instanceof Promise) result.then((value) => callback?.(null, value), callback ?? (() => {}));
    else callback?.(null, result);
  }

  #call(domains: Map<string, Domain>, method: string, params: Params): unknown {
    const [domainName, name] = method.split('.');
    const domain = domains.get(domainName) ?? domainMakers.get(domainName)?.((...event) => this.#notify(...event));
    if (domain === undefined || !Object.hasOwn(domain, name)) throw notBuilt(`the inspector's ${method}`);
    domains.set(domainName, domain);
    return domain[name]?.(params);
  }

  #notify(method: string, params: object): void {
    const message = { method, params };
    this.emit(method, message);
    this.emit('inspectorNotification', message);
  }
}
