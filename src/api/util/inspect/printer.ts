// One walk over a value. It deals with proxies, custom inspectors, cycles, depth and properties, and
// leaves what an object looks like to describe.ts and where the lines break to layout.ts.
import { inspectCustom } from '../../../engine/symbols.ts';
import { inspect } from '../inspect.ts';
import { type Bag, getOwnPropertyDescriptor, type Key } from '../intrinsics.ts';
import { isStackOverflow } from '../stack_overflow.ts';
import { getStringWidth } from '../string_width.ts';
import { isProxy, proxyParts } from '../values_binding.js';
import { describe, type Subject, typeOf } from './describe.ts';
import { classNameOf, inheritedProperties, tagOf, title } from './identity.ts';
import { layOut, margin } from './layout.ts';
import { bigintText, counted, escapeText, isBareName, linesOf, numberText, quote } from './literals.ts';
import type { Settings, Stylize } from './options.ts';
import { Outline } from './outline.ts';
import { withColor, withoutColor } from './palette.ts';

// Once one level has printed this many characters, nothing more is opened: a tangled graph would never end.
const maxLevelLength = 2 ** 27;
const minLengthToSplit = 17;

/** Keys with their colon, as they print without colour. Most objects have the keys of some earlier one. */
const recentLabels = new Map<Key, string>();
const mostLabels = 1024;
const longestKeptKey = 64;

function isObject(value: unknown): value is object {
  return typeof value === 'object' ? value !== null : typeof value === 'function';
}

/** A property that V8 computes, such as a detached view's byteOffset, is shown though it cannot be read. */
function inheritedValue(owner: object, key: Key): unknown {
  try {
    return (owner as Bag)[key];
  } catch {
    return key === 'byteLength' ? 0 : undefined;
  }
}

export class Printer {
  readonly settings: Settings;
  readonly stylize: Stylize;
  readonly maxItems: number;
  maxDepth: number;
  indent = 0;
  /** The level of the object whose entries were begun most recently. */
  lastOpened = 0;
  /** Counts the texts printed that may hold a line break, which saves searching those that cannot. */
  possibleBreaks = 0;
  /** The buffer of the typed array being printed, whose bytes need no repeating. */
  bytesShownIn: unknown = undefined;
  private readonly isUnstyled: boolean;
  /** A string up to this length is neither cut nor split. */
  private readonly longestSimple: number;
  private readonly ancestors: object[] = [];
  private cycleIds: Map<object, number> | undefined = undefined;
  private readonly levelLengths: number[] = [];

  constructor(settings: Settings) {
    this.settings = settings;
    this.stylize = settings.colors ? withColor : (settings.stylize ?? withoutColor);
    this.isUnstyled = this.stylize === withoutColor;
    this.longestSimple = Math.min(minLengthToSplit - 1, settings.maxStringLength ?? Infinity);
    this.maxItems = Math.max(settings.maxArrayLength === null ? Infinity : settings.maxArrayLength, 0);
    this.maxDepth = settings.depth ?? Infinity;
  }

  value(value: unknown, level: number): string {
    if (!isObject(value)) return this.primitive(value);
    const text = isProxy(value) ? this.proxy(value, level) : this.custom(value, value, level);
    if (text === undefined) return this.object(value, level);
    this.possibleBreaks++;
    return text;
  }

  /** A value inside another. */
  nested(value: unknown, level: number, indent = 2): string {
    if (typeof value === 'string') return this.string(value, this.stylize, this.indent + indent);
    if (typeof value === 'number' || typeof value === 'boolean') return this.primitive(value);
    this.indent += indent;
    const text = this.value(value, level);
    this.indent -= indent;
    return text;
  }

  primitive(value: unknown, stylize = this.stylize): string {
    switch (typeof value) {
      case 'string':
        return this.string(value, stylize, this.indent);
      case 'number':
        return stylize(numberText(value, this.settings.numericSeparator), 'number');
      case 'bigint':
        return stylize(bigintText(value, this.settings.numericSeparator), 'bigint');
      case 'boolean':
        return stylize(value ? 'true' : 'false', 'boolean');
      case 'symbol':
        this.possibleBreaks++;
        return stylize(String(value), 'symbol');
      default:
        return value === null ? stylize('null', 'null') : stylize('undefined', 'undefined');
    }
  }

  /** An object's name alone. */
  summarize(value: object): string {
    return new Printer({ ...this.settings, customInspect: false, depth: -1 }).value(value, 0);
  }

  /** Prints part of `owner` outside the usual walk, still guarding against cycles. */
  within(owner: object, print: () => string): string {
    this.ancestors.push(owner);
    const text = print();
    this.ancestors.pop();
    return text;
  }

  label(key: Key, enumerable: boolean | undefined): string {
    let text: string;
    if (typeof key === 'symbol') text = this.stylize(escapeText(key.toString()), 'symbol');
    else if (key === '__proto__') text = "['__proto__']";
    else text = isBareName(key) ? this.stylize(key, 'name') : this.stylize(quote(key), 'string');
    return enumerable ? text : `[${text}]`;
  }

  property(owner: object, key: Key, level: number, inList: boolean, given?: PropertyDescriptor): string {
    const descriptor = given ?? getOwnPropertyDescriptor(owner, key);
    if (descriptor === undefined) {
      this.possibleBreaks++;
      return `${this.stylize(`[${String(key)}]`, 'string')}: ${this.nested(inheritedValue(owner, key), level)}`;
    }
    const { value, enumerable } = descriptor;
    if (value === undefined) return this.lead(key, enumerable) + this.slot(owner, descriptor, level);
    const hanging = this.settings.compact === true && !inList;
    const text = this.nested(value, level, hanging ? 3 : 2);
    if (hanging && getStringWidth(text, this.settings.colors) > this.settings.breakLength) {
      return `${this.label(key, enumerable)}:${margin(this.indent + 3)}${text}`;
    }
    return this.lead(key, enumerable) + text;
  }

  private lead(key: Key, enumerable: boolean | undefined): string {
    const isUsual = this.isUnstyled && enumerable === true && typeof key === 'string' && key.length <= longestKeptKey;
    let text = isUsual ? recentLabels.get(key) : undefined;
    if (text !== undefined) return text;
    text = `${this.label(key, enumerable)}: `;
    if (isUsual && recentLabels.size === mostLabels) recentLabels.clear();
    if (isUsual) recentLabels.set(key, text);
    return text;
  }

  /** What a property holds, or that it is an accessor. */
  slot(owner: object, descriptor: PropertyDescriptor, level: number): string {
    if (descriptor.value !== undefined) return this.nested(descriptor.value, level);
    const { get, set } = descriptor;
    if (get === undefined) return set === undefined ? this.primitive(undefined) : this.stylize('[Setter]', 'special');
    const name = set === undefined ? 'Getter' : 'Getter/Setter';
    const special = (text: string) => this.stylize(text, 'special');
    const { getters } = this.settings;
    if (getters !== true && getters !== (set === undefined ? 'get' : 'set')) return special(`[${name}]`);
    let got: unknown;
    try {
      got = Reflect.apply(get, owner, []);
    } catch (error) {
      return `${special(`[${name}:`)} <Inspection threw (${this.nested(error, level)})>${special(']')}`;
    }
    if (isObject(got)) return `${special(`[${name}]`)} ${this.nested(got, level)}`;
    return `${special(`[${name}:`)} ${this.nested(got, level)}${special(']')}`;
  }

  private string(whole: string, stylize: Stylize, indent: number): string {
    if (whole.length <= this.longestSimple) return stylize(quote(whole), 'string');
    const { maxStringLength, compact, breakLength } = this.settings;
    let text = whole;
    let rest = '';
    if (maxStringLength !== null && whole.length > maxStringLength) {
      text = whole.slice(0, maxStringLength);
      rest = `... ${counted(whole.length - maxStringLength, 'more character')}`;
    }
    const tooLong = text.length >= minLengthToSplit && text.length > breakLength - indent - 4;
    if (!tooLong || compact === true || !text.includes('\n')) return stylize(quote(text), 'string') + rest;
    this.possibleBreaks++;
    const lines = linesOf(text).map((line) => stylize(quote(line), 'string'));
    return lines.join(` +${margin(indent + 2)}`) + rest;
  }

  /** No trap runs: what is shown is the target. */
  private proxy(proxy: object, level: number): string {
    const special = (text: string) => this.stylize(text, 'special');
    let parts = proxyParts(proxy);
    if (this.settings.showProxy && parts?.[0]) {
      if (level > this.maxDepth) return special('Proxy [Array]');
      const entries = parts.map((part) => this.nested(part, level + 1));
      return layOut(this, new Outline('', 'Proxy [', ']', []), entries, this.lastOpened - level - 1);
    }
    let target = proxy;
    let layers = 0;
    for (; parts !== undefined; parts = proxyParts(target), layers++) {
      if (parts[0] === null) return special('<Revoked Proxy>');
      target = parts[0];
    }
    const custom = this.custom(target, proxy, level);
    if (custom !== undefined) return custom;
    if (this.isAncestor(target)) return this.object(target, level);
    return special('Proxy(').repeat(layers) + this.object(target, level) + special(')').repeat(layers);
  }

  private custom(target: object, receiver: object, level: number): string | undefined {
    if (!this.settings.customInspect) return undefined;
    const inspector = (target as Bag)[inspectCustom];
    if (typeof inspector !== 'function' || inspector === inspect) return undefined;
    // A class's prototype has the method, but is not an instance that the method can print.
    if (getOwnPropertyDescriptor(target, 'constructor')?.value?.prototype === target) return undefined;
    const depth = this.settings.depth === null ? null : this.maxDepth - level;
    const foreign = receiver !== target || !(target instanceof Object);
    const result = Reflect.apply(inspector, receiver, [depth, this.optionsForInspector(foreign), inspect]);
    if (result === receiver) return undefined;
    if (typeof result !== 'string') return this.value(result, level);
    return this.indent === 0 ? result : result.replaceAll('\n', margin(this.indent));
  }

  /** Code from another context gets no object through which to reach this one. */
  private optionsForInspector(foreign: boolean): object {
    const options: Bag = { stylize: undefined, ...this.settings, maxArrayLength: this.maxItems };
    options.stylize = this.stylize;
    options.maxStringLength ??= Infinity;
    if (!foreign) return options;
    for (const key of Reflect.ownKeys(options)) if (isObject(options[key])) delete options[key];
    const stylize = (text: string, style: string) => `${this.stylize(text, style)}`;
    options.stylize = Object.setPrototypeOf(stylize, null);
    return Object.setPrototypeOf(options, null);
  }

  private isAncestor(value: object): boolean {
    const { ancestors } = this;
    for (let i = ancestors.length - 1; i >= 0; i--) if (ancestors[i] === value) return true;
    return false;
  }

  private object(value: object, level: number): string {
    if (this.isAncestor(value)) {
      this.cycleIds ??= new Map();
      if (!this.cycleIds.has(value)) this.cycleIds.set(value, this.cycleIds.size + 1);
      return this.stylize(`[Circular *${this.cycleIds.get(value)}]`, 'special');
    }
    const { showHidden } = this.settings;
    const subject: Subject = { value, className: classNameOf(this, value, level), tag: tagOf(value, showHidden) };
    const outline = describe(this, subject, level);
    const breaksBefore = this.possibleBreaks;
    // Names and tags are the program's own text.
    if (outline.heading !== '' || outline.open.length > 1) this.possibleBreaks++;
    const inherited = showHidden && level <= this.maxDepth ? inheritedProperties(value) : undefined;
    const isEmpty = outline.contents === undefined && outline.keys.length === 0 && !inherited?.length;
    if (isEmpty || (level > this.maxDepth && outline.isLiteral)) {
      if (outline.heading === '') return outline.open + outline.close;
      return outline.style === '' ? outline.heading : this.stylize(outline.heading, outline.style);
    }
    if (level > this.maxDepth) {
      const name = title(subject.className, subject.tag, typeOf(subject));
      return this.stylize(subject.className === null ? name : `[${name}]`, 'special');
    }

    const { indent } = this;
    const ancestry = this.ancestors.length;
    let entries: string[];
    try {
      entries = this.entries(value, outline, inherited, level + 1);
    } catch (error) {
      if (!isStackOverflow(error)) throw error;
      this.indent = indent;
      this.ancestors.length = ancestry;
      const name = title(subject.className, subject.tag, typeOf(subject));
      return this.stylize(
        `[${name}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`,
        'special',
      );
    }
    this.markCycleTarget(value, outline);
    const text = layOut(
      this,
      outline,
      entries,
      this.lastOpened - level - 1,
      this.isUnstyled && this.possibleBreaks === breaksBefore,
    );
    this.charge(level, text.length);
    return text;
  }

  private entries(
    value: object,
    outline: Outline,
    inherited: [Key, PropertyDescriptor][] | undefined,
    level: number,
  ): string[] {
    const { keys, contents } = outline;
    const inList = outline.list !== undefined;
    this.ancestors.push(value);
    this.lastOpened = level;
    const entries = contents === undefined ? new Array<string>(keys.length) : contents(this, value as never, level);
    const contentCount = contents === undefined ? 0 : entries.length;
    for (let i = 0; i < keys.length; i++)
      entries[contentCount + i] = this.property(value, keys[i] as Key, level, inList);
    if (inherited !== undefined) {
      for (const [key, descriptor] of inherited) {
        const entry = this.property(value, key, level, false, descriptor);
        entries.push(this.settings.colors ? `\x1b[2m${entry}\x1b[22m` : entry);
      }
    }
    this.ancestors.pop();
    const { sorted } = this.settings;
    if (!sorted) return entries;
    const movable = entries.splice(inList ? contentCount : 0);
    return entries.concat(movable.sort(sorted === true ? undefined : sorted));
  }

  private markCycleTarget(value: object, outline: Outline): void {
    const id = this.cycleIds?.get(value);
    if (id === undefined) return;
    const mark = this.stylize(`<ref *${id}>`, 'special');
    if (this.settings.compact === true) outline.open = `${mark} ${outline.open}`;
    else outline.heading = outline.heading === '' ? mark : `${mark} ${outline.heading}`;
  }

  private charge(level: number, length: number): void {
    const lengths = this.levelLengths;
    while (lengths.length <= level) lengths.push(0);
    lengths[level] = (lengths[level] as number) + length;
    if (lengths[level] > maxLevelLength) this.maxDepth = -1;
  }
}
