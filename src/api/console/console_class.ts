// The Console class. It is a plain function because it may be called without `new`.
import { codedError } from '../../engine/errors.ts';
import { validateInteger, validateObject, validateOneOf } from '../../engine/validate.ts';
import type { InspectOptions } from '../util/inspect/options.ts';
import { methods, stateKey } from './methods.ts';
import { Outlet, type Stream } from './outlet.ts';
import { ConsoleState } from './state.ts';

interface Options {
  stdout?: Stream;
  stderr?: Stream | undefined;
  ignoreErrors?: boolean | undefined;
  colorMode?: unknown;
  inspectOptions?: unknown;
  groupIndentation?: unknown;
}

const maxGroupIndentation = 1000;

function outletFor(stream: Stream | undefined, name: string): Outlet {
  if (typeof stream?.write === 'function') return new Outlet(stream);
  throw codedError(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', `Console expects a writable stream instance for ${name}`);
}

function stateFrom(options: Options): ConsoleState {
  const {
    stdout,
    stderr = stdout,
    ignoreErrors = true,
    colorMode = 'auto',
    inspectOptions,
    groupIndentation = 2,
  } = options;
  const state = new ConsoleState(outletFor(stdout, 'stdout'), outletFor(stderr, 'stderr'));
  validateOneOf(colorMode, 'colorMode', ['auto', true, false] as const);
  validateInteger(groupIndentation, 'groupIndentation', 0, maxGroupIndentation);
  if (inspectOptions !== undefined) {
    validateObject(inspectOptions, 'options.inspectOptions');
    const all: InspectOptions[] = inspectOptions instanceof Map ? [...inspectOptions.values()] : [inspectOptions];
    if (options.colorMode !== undefined && all.some(({ colors }) => colors !== undefined)) {
      const message = 'Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"';
      throw codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
    }
  }
  return Object.assign(state, {
    ignoreErrors: Boolean(ignoreErrors),
    colorMode,
    inspectOptions,
    groupWidth: groupIndentation,
  });
}

function forward<Owner extends object>(owner: Owner, key: keyof Owner): PropertyDescriptor {
  return {
    get: () => owner[key],
    set(value) {
      owner[key] = value;
    },
    configurable: true,
  };
}

/** Gives `target` its state, and `source`'s methods bound to it. */
export function equip(target: object, source: object, state: ConsoleState): void {
  for (const name of Object.keys(methods)) {
    const bound = (Reflect.get(source, name) as () => void).bind(target);
    Reflect.set(target, name, Object.defineProperty(bound, 'name', { value: name }));
  }
  const hidden = (value: unknown) => ({ value, writable: true, configurable: true });
  // Libraries rely on the underscored names.
  Object.defineProperties(target, {
    [stateKey]: hidden(state),
    [Symbol.toStringTag]: { value: 'console', configurable: true },
    _stdout: forward(state.out, 'stream'),
    _stderr: forward(state.err, 'stream'),
    _stdoutErrorHandler: hidden(state.out.afterWrite),
    _stderrErrorHandler: hidden(state.err.afterWrite),
    _ignoreErrors: forward(state, 'ignoreErrors'),
    _times: hidden(state.timers),
  });
}

export function Console(this: object | undefined, first?: Options | Stream, ...rest: [Stream?, boolean?]): object {
  if (this === undefined || !Object.prototype.isPrototypeOf.call(Console.prototype, this)) {
    return Reflect.construct(Console, [first, ...rest]);
  }
  const positional = !first || typeof (first as Stream).write === 'function';
  equip(
    this,
    this,
    stateFrom(positional ? { stdout: first as Stream, stderr: rest[0], ignoreErrors: rest[1] } : (first as Options)),
  );
  return this;
}

Object.assign(Console.prototype, methods);
// The global console counts as one, though its prototype is the empty object that the standard asks for.
Object.defineProperty(Console, Symbol.hasInstance, { value: (value: unknown) => stateKey in Object(value) });
