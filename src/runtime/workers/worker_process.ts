// `process` in a worker: what belongs to the whole process cannot be changed from here.

import { readVariable } from '../../api/process/env_binding.js';
import { process } from '../../api/process/process.ts';
import { currentDirectory } from '../../api/process/process_binding.js';
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';

const control = lazy(() => import('../../api/process/control.ts'));

function unsupported(what: string): never {
  throw codedError(TypeError, 'ERR_WORKER_UNSUPPORTED_OPERATION', `${what} is not supported in workers`);
}

function define(name: string, property: PropertyDescriptor): void {
  Object.defineProperty(process, name, { enumerable: true, configurable: true, ...property });
}

function disable(...names: string[]): void {
  for (const name of names) {
    define(name, { value: Object.assign(() => unsupported(`process.${name}()`), { disabled: true }), writable: true });
  }
}

export function confineProcess(): void {
  disable('abort', 'chdir', 'execve', 'setuid', 'seteuid', 'setgid', 'setegid', 'setgroups', 'initgroups');
  if (readVariable('NODE_CHANNEL_FD') !== undefined) {
    disable('send', 'disconnect');
    for (const name of ['channel', 'connected']) {
      define(name, { get: () => unsupported(`process.${name}`), enumerable: false });
    }
  }
  const umask = (mask?: unknown) => (mask === undefined ? control().umask() : unsupported('Setting process.umask()'));
  define('umask', { value: umask, writable: true });
  // The main thread may change it at any time.
  process.cwd = () => currentDirectory();
  let title: string | undefined;
  define('title', { get: () => title ?? control().readTitle(), set: (value) => (title = `${value}`) });
}
