// What to call an object: its class, its tag, and for showHidden the properties that its class gives it.
import {
  type Bag,
  functionSource,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  hasOwn,
  isEnumerable,
  type Key,
} from '../intrinsics.ts';
import { constructorName } from '../values_binding.js';
import type { Printer } from './printer.ts';

const objectPrototype = Object.prototype;
const arrayPrototype = Array.prototype;
const inheritedLevels = 3;

function ownConstructor(owner: object): (() => unknown) | undefined {
  const property = hasOwn(owner, 'constructor') ? getOwnPropertyDescriptor(owner, 'constructor') : undefined;
  // Hardening, such as --frozen-intrinsics or SES, makes it an accessor whose getter bears the value.
  const maker: unknown = property?.value ?? (property?.get as { originalValue?: unknown } | undefined)?.originalValue;
  return typeof maker === 'function' ? (maker as () => unknown) : undefined;
}

function isInstance(value: object, maker: () => unknown): boolean {
  try {
    return value instanceof maker;
  } catch {
    return false;
  }
}

/** Null for an object without a prototype. */
export function classNameOf(printer: Printer, value: object, level: number): string | null {
  const prototype = getPrototypeOf(value);
  if (prototype === objectPrototype || prototype === arrayPrototype) {
    if (!hasOwn(value, 'constructor')) return prototype === objectPrototype ? 'Object' : 'Array';
  }
  for (let owner = value; owner !== null; owner = owner === value ? prototype : getPrototypeOf(owner)) {
    const maker = ownConstructor(owner);
    if (maker === undefined) continue;
    const { name } = maker;
    if (name !== '' && isInstance(value, maker)) return String(name);
  }
  if (prototype === null) return null;
  if (level > printer.maxDepth) return `${constructorName(value)} <Complex prototype>`;
  return `${constructorName(value)} <${classNameOf(printer, prototype, level + 1) ?? printer.summarize(prototype)}>`;
}

/** Symbol.toStringTag, unless it will be listed among the properties anyway. */
export function tagOf(value: object, showHidden: boolean): string {
  let tag: unknown;
  try {
    tag = (value as Bag)[Symbol.toStringTag];
  } catch {
    return '';
  }
  if (typeof tag !== 'string') return '';
  return (showHidden ? hasOwn : isEnumerable)(value, Symbol.toStringTag) ? '' : tag;
}

/** Such as "Foo(2) [Map]". `type` stands in for the class when there is no prototype. */
export function title(className: string | null, tag: string, type: string, size = ''): string {
  // As a class in a namespace tags itself: Intl.Locale.
  if (tag !== '' && className !== null && tag.endsWith(`.${className}`) && tag.length > className.length + 1)
    return tag + size;
  const name = className === null ? `[${type}${size}: null prototype]` : className + size;
  return tag === '' || tag === (className ?? type) ? name : `${name} [${tag}]`;
}

export function isBuiltInPrototype(prototype: object): boolean {
  if (prototype === objectPrototype || prototype === arrayPrototype) return true;
  const maker = ownConstructor(prototype);
  return maker !== undefined && maker.name in globalThis && functionSource(maker).endsWith('{ [native code] }');
}

/** The accessors and data, but not the methods, of a program's own nearest prototypes. */
export function inheritedProperties(value: object): [Key, PropertyDescriptor][] {
  let prototype = getPrototypeOf(value);
  if (prototype === null || isBuiltInPrototype(prototype)) return [];
  const found = new Map<Key, PropertyDescriptor>();
  for (let i = 0; i < inheritedLevels && prototype !== null && !isBuiltInPrototype(prototype); i++) {
    for (const key of Reflect.ownKeys(prototype)) {
      if (key === 'constructor' || hasOwn(value, key) || found.has(key)) continue;
      found.set(key, getOwnPropertyDescriptor(prototype, key) as PropertyDescriptor);
    }
    prototype = getPrototypeOf(prototype);
  }
  return [...found].filter(([, descriptor]) => typeof descriptor.value !== 'function');
}
