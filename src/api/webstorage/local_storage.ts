// The global localStorage, which has a value only with --localstorage-file. Without it Node also warns, but most
// reads are a library's check for a browser, about which the user can do nothing.
import { lazy } from '../../engine/lazy.ts';
import { hasFlag, optionValue } from '../../engine/options.ts';
import { resolve } from '../path/posix.ts';

const storageModule = lazy(() => import('./storage.ts'));

let path: string | undefined;
let current: { value: unknown } | undefined;

export const localStorageProperty: PropertyDescriptor = {
  configurable: true,
  get() {
    if (path !== undefined) current ??= { value: storageModule().createStorage(path) };
    return current?.value;
  },
  set(value) {
    current = { value };
  },
};

export function applyStorageOptions(scope: object): void {
  const file = optionValue('--localstorage-file');
  if (hasFlag('--no-experimental-webstorage')) {
    for (const name of ['localStorage', 'sessionStorage', 'Storage']) Reflect.deleteProperty(scope, name);
  } else if (file) {
    path = file === ':memory:' ? file : resolve(file);
    Object.defineProperty(scope, 'localStorage', { enumerable: true });
  }
}
