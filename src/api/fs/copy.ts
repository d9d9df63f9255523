// fs.cp. Without a filter it is one native call; with one, the walk is here and each entry is a call.
import { codedError, invalidReturnValue } from '../../engine/errors.ts';
import { validateBoolean, validateFunction, validateObject } from '../../engine/validate.ts';
import { isPromise } from '../util/types.ts';
import { joinPath, type Options, type Path, toModeBits, toPath } from './arguments.ts';
import { withRefusals } from './directories.ts';
import { awaited, call, type Job, type Steps, sequence, step } from './job.ts';
import * as native from './tree_binding.js';

type Filter = (src: Path, dest: Path) => unknown;

const switches = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

function toCopyOptions(given: object): native.CopyOptions {
  const options: Options = { ...switches, ...given };
  for (const name of Object.keys(switches)) validateBoolean(options[name], `options.${name}`);
  if (options.dereference && options.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  return { ...(options as typeof switches), mode: toModeBits(options.mode) };
}

function refusePromise(verdict: unknown): unknown {
  if (isPromise(verdict)) throw invalidReturnValue('boolean', 'filter', verdict);
  return verdict;
}

function* copyFiltered(
  from: Path,
  to: Path,
  options: native.CopyOptions,
  filter: Filter,
  isRoot: boolean,
): Steps<void> {
  if (!(yield awaited(filter(from, to), refusePromise))) return;
  const directory = yield* step(call(native.beginCopy, from, to, options, isRoot));
  if (directory === undefined) return;
  const [names, isNew] = directory;
  for (const name of names) yield* copyFiltered(joinPath(from, name), joinPath(to, name), options, filter, false);
  yield call(native.finishCopy, from, to, options, isNew);
}

export function cp(src: unknown, dest: unknown, given: unknown = {}): Job<void> {
  validateObject(given, 'options');
  const options = toCopyOptions(given);
  const { filter } = given as Options;
  if (filter !== undefined) validateFunction(filter, 'options.filter');
  const from = toPath(src, 'src');
  const to = toPath(dest, 'dest');
  const steps = filter
    ? copyFiltered(from, to, options, filter as Filter, true)
    : step(call(native.copyTree, from, to, options));
  return sequence(withRefusals(steps));
}
