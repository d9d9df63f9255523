// Calls that change the process itself.
import { invalidArgValue } from '../../engine/errors.ts';
import { parseFileMode, validateArray, validateObject, validateString } from '../../engine/validate.ts';
import { warnExperimental } from '../../engine/warnings.ts';
import { process } from './process_object.ts';
import { readTitle, replaceProcess, swapUmask, writeTitle } from './system_binding.js';

export { readTitle, writeTitle };

export function umask(mask?: number | string): number {
  return swapUmask(mask === undefined ? undefined : parseFileMode(mask, 'mask'));
}

const isCString = (value: unknown) => typeof value === 'string' && !value.includes('\0');

export function execve(execPath: string, args: string[] = [], env: object = process.env): never {
  warnExperimental('process.execve');
  validateString(execPath, 'execPath');
  validateArray(args, 'args');
  for (const [index, arg] of args.entries()) {
    if (!isCString(arg)) throw invalidArgValue(`args[${index}]`, arg, 'must be a string without null bytes');
  }
  validateObject(env, 'env');
  const variables = Object.entries(env);
  if (!variables.flat().every(isCString)) {
    throw invalidArgValue('env', env, 'must be an object with string keys and values without null bytes');
  }
  return replaceProcess(
    execPath,
    args,
    variables.map((pair) => pair.join('=')),
  );
}

type Refable = Record<string | symbol, (() => void) | undefined> | null | undefined;

function callRefMethod(target: Refable, name: 'ref' | 'unref'): void {
  const method = target?.[Symbol.for(`nodejs.${name}`)] ?? target?.[name];
  if (typeof method === 'function') method.call(target);
}

export const ref = (target: Refable): void => callRefMethod(target, 'ref');
export const unref = (target: Refable): void => callRefMethod(target, 'unref');
