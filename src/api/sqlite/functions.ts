// The options of a SQL function or aggregate that the program defines.
import type { AnyFunction } from '../../engine/validate.ts';
import { asFunction, asObject, flag, isInt32, mustBe, type Options, option, wrongType } from './errors.ts';
import { define } from './functions_binding.js';
import type { Link } from './link.ts';

const Encoding = { utf8: 1, any: 5 } as const;
const deterministic = 0x800;
const directOnly = 0x80000;

type Callbacks = [step: AnyFunction, start?: AnyFunction, result?: AnyFunction, inverse?: AnyFunction];

function arityOf({ length }: AnyFunction): number {
  if (!isInt32(length)) throw wrongType('The "function.length" property must be an integer.');
  return length;
}

/** opening.cc redefines these, and SQLite would prefer that to a function of another encoding or of any arity. */
const redefinedNames = /^(upper|lower|like|regexp)$/i;
const redefinedArities = [1, 2, 3];

function register(link: Link, name: string, options: Options, fixedArity: () => number, callbacks: Callbacks): void {
  const integers = flag(options, 'useBigIntArguments') ? 1 : 0;
  const arity = flag(options, 'varargs') ? -1 : fixedArity();
  const flags = (flag(options, 'deterministic') ? deterministic : 0) | (flag(options, 'directOnly') ? directOnly : 0);
  const isRedefined = redefinedNames.test(name);
  const keyOf = (count: number) => `${isRedefined ? name.toLowerCase() : name}/${count}`;
  const encoding = isRedefined ? Encoding.any : Encoding.utf8;
  const defineFor = (count: number) => define(link.ready(), name, count, flags | encoding, integers, ...callbacks);
  if (isRedefined && arity === -1)
    redefinedArities.filter((count) => !link.callbacks.has(keyOf(count))).forEach(defineFor);
  defineFor(arity);
  link.callbacks.set(keyOf(arity), callbacks);
}

export function defineFunction(link: Link, name: string, options: unknown, callback: unknown): void {
  const settings = asObject(options, 'options');
  const checked = asFunction(callback, 'function');
  register(link, name, settings, () => arityOf(checked), [checked]);
}

export function defineAggregate(link: Link, name: string, given: unknown): void {
  const options = asObject(given, 'options');
  const { start, result } = options;
  if (start === undefined) throw wrongType(mustBe('options.start', 'a function or a primitive value'));
  const step = asFunction(options.step, 'options.step');
  const inverse = option(options, 'inverse', asFunction);
  // The first parameter is the state.
  const arity = () => Math.max(arityOf(step), inverse ? arityOf(inverse) : 0, 1) - 1;
  const begin = typeof start === 'function' ? (start as AnyFunction) : () => start;
  register(link, name, options, arity, [
    step,
    begin,
    typeof result === 'function' ? (result as AnyFunction) : undefined,
    inverse,
  ]);
}
