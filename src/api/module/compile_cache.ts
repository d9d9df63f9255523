// node:module's controls for the code cache, which in rondo is on before anyone asks.
import { validateBoolean, validateString } from '../../engine/validate.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { codeCacheDirectory, flushCodeCache, moveCodeCache } from './module_compiler_binding.js';

const compileCacheStatus = { __proto__: null, FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 } as const;
export const constants = Object.freeze({ __proto__: null, compileCacheStatus: Object.freeze(compileCacheStatus) });

let wasEnabled = false;

interface Outcome {
  status: number;
  message?: string;
  directory?: string;
}

/** Moves the cache if a directory is given. */
export function enableCompileCache(options?: unknown): Outcome {
  const given = typeof options === 'object' && options !== null ? options : { directory: options };
  const { directory, portable } = given as { directory?: unknown; portable?: unknown };
  if (directory !== undefined) validateString(directory, 'cacheDir');
  if (portable !== undefined) validateBoolean(portable, 'options.portable');

  if (process.env.NODE_DISABLE_COMPILE_CACHE) {
    return { status: compileCacheStatus.DISABLED, message: 'Disabled by NODE_DISABLE_COMPILE_CACHE' };
  }
  if (wasEnabled || (process.env.NODE_COMPILE_CACHE && codeCacheDirectory() !== undefined)) {
    return { status: compileCacheStatus.ALREADY_ENABLED, directory: codeCacheDirectory() };
  }
  if (directory === undefined ? codeCacheDirectory() === undefined : !moveCodeCache(resolve(directory))) {
    return {
      status: compileCacheStatus.FAILED,
      message: 'Cannot create a cache directory that only this user can use',
    };
  }
  wasEnabled = true;
  return {
    status: compileCacheStatus.ENABLED,
    directory: directory === undefined ? codeCacheDirectory() : resolve(directory),
  };
}

export function flushCompileCache(): void {
  flushCodeCache();
}

export function getCompileCacheDir(): string | undefined {
  return codeCacheDirectory();
}
