// URLPattern, from the URL Pattern Standard.
import { codedError } from '../../../engine/errors.ts';
import { defineInterface } from '../../events/web_interface.ts';
import { UrlRecord } from '../url_record.ts';
import {
  canonicalizers,
  canonicalOpaquePath,
  compile,
  defaultPorts,
  matchesSpecialScheme,
  type PartName,
  type Parts,
  partNames,
} from './canonical.ts';
import { type Component, escapePattern } from './component.ts';
import { splitConstructorString } from './constructor_string.ts';
import { invalidPattern } from './tokenizer.ts';

type Init = Parts & { baseURL?: string };
type FullParts = Required<Parts>;

const wrongType = (message: string): Error => Object.assign(new TypeError(message), { code: 'ERR_INVALID_ARG_TYPE' });

function toInput(value: unknown, complaint: string): string | Init {
  if (typeof value === 'string') return value.toWellFormed();
  if (value !== undefined && typeof value !== 'object') throw wrongType(complaint);
  const init: Init = {};
  for (const key of [...partNames, 'baseURL'] as const) {
    const member: unknown = (value as Init | undefined)?.[key];
    if (typeof member === 'string') init[key] = member.toWellFormed();
  }
  return init;
}

function toBase(value: unknown, complaint: string): string | undefined {
  if (value !== undefined && value !== null && typeof value !== 'string') throw wrongType(complaint);
  return value === undefined ? undefined : String(value);
}

function partsOf(input: string, base?: string): FullParts | undefined {
  const url = new UrlRecord();
  if (!url.parse(input, base)) return undefined;
  const { protocol, username, password, hostname, port, pathname, search, hash } = url;
  return {
    protocol: protocol.slice(0, -1),
    username,
    password,
    hostname,
    port,
    pathname,
    search: search.slice(1),
    hash: hash.slice(1),
  };
}

/** A base lends the parts that come before the first one given. */
function inherited(init: Init, base: FullParts, isPattern: boolean): Parts {
  const parts: Parts = {};
  const copyUntilGiven = (...names: PartName[]): void => {
    for (const name of names) {
      if (init[name] !== undefined) return;
      parts[name] = isPattern ? escapePattern(base[name]) : base[name];
    }
  };
  copyUntilGiven('protocol', 'hostname', 'port', 'pathname', 'search', 'hash');
  if (!isPattern) copyUntilGiven('protocol', 'hostname', 'port', 'username', 'password');
  return parts;
}

const punctuation: Partial<Record<PartName, RegExp>> = { protocol: /:$/, search: /^\?/, hash: /^#/ };

function resolveInit(init: Init, isPattern: boolean): Parts {
  const base = init.baseURL === undefined ? undefined : partsOf(init.baseURL);
  if (init.baseURL !== undefined && base === undefined) throw invalidPattern();
  const parts = base ? inherited(init, base, isPattern) : {};
  for (const name of partNames) {
    let text = init[name];
    if (text === undefined) continue;
    if (punctuation[name]) text = text.replace(punctuation[name], '');
    if (name === 'pathname' && base?.pathname[0] === '/' && !(isPattern ? /^[\\{]?\// : /^\//).test(text)) {
      const directory = base.pathname.slice(0, base.pathname.lastIndexOf('/') + 1);
      text = (isPattern ? escapePattern(directory) : directory) + text;
    }
    const isOpaque = name === 'pathname' && parts.protocol && !defaultPorts.has(parts.protocol);
    parts[name] = isPattern || text === '' ? text : (isOpaque ? canonicalOpaquePath : canonicalizers[name])(text);
  }
  if (parts.port && parts.port === defaultPorts.get(parts.protocol ?? '')) parts.port = '';
  return parts;
}

/** Undefined if the input is no URL. */
function partsToMatch(input: string | Init, base: string | undefined, method: string): Parts | undefined {
  if (typeof input === 'string') return partsOf(input, base);
  if (base !== undefined) throw codedError(TypeError, 'ERR_OPERATION_FAILED', `Failed to ${method} URLPattern`);
  try {
    return resolveInit(input, false);
  } catch {
    return undefined;
  }
}

const badInput = 'URLPattern input needs to be a string or an object';
const badBase = 'baseURL must be a string';
const resultKeys = [...partNames, 'inputs'].sort();

export class URLPattern {
  readonly #components = {} as Record<PartName, Component>;

  constructor(...args: [input?: unknown, baseOrOptions?: unknown, options?: unknown]) {
    const input = toInput(args[0], 'Input must be an object or a string');
    const hasBase = args.length > 2 || typeof args[1] === 'string';
    const base = hasBase ? toBase(args[1], 'second argument must be a string') : undefined;
    const options = hasBase ? args[2] : args[1];
    if (options !== undefined && typeof options !== 'object') {
      throw wrongType(hasBase ? 'options must be an object' : 'second argument must be a string or object');
    }
    const ignoreCase = Boolean((options as { ignoreCase?: unknown } | undefined)?.ignoreCase);
    const init: Init = typeof input === 'string' ? splitConstructorString(input) : input;
    if (typeof input === 'string' ? (base ?? init.protocol) === undefined : base !== undefined) throw invalidPattern();
    const parts = resolveInit(base === undefined ? init : { ...init, baseURL: base }, true);
    for (const name of partNames) {
      const isOpaquePath = name === 'pathname' && !matchesSpecialScheme(this.#components.protocol);
      const followsOption = name === 'pathname' || name === 'search' || name === 'hash';
      this.#components[name] = compile(name, parts[name] ?? '*', ignoreCase && followsOption, isOpaquePath);
    }
  }

  static #componentsOf(self: unknown): Record<PartName, Component> {
    if (typeof self === 'object' && self !== null && #components in self) return self.#components;
    throw new TypeError('Illegal invocation');
  }

  static {
    for (const name of partNames) {
      Object.defineProperty(URLPattern.prototype, name, {
        get() {
          return URLPattern.#componentsOf(this)[name].pattern;
        },
        configurable: true,
      });
    }
  }

  get hasRegExpGroups(): boolean {
    return Object.values(URLPattern.#componentsOf(this)).some((component) => component.hasRegExpGroups);
  }

  exec(value: unknown = undefined, baseURL: unknown = undefined): object | null {
    const components = URLPattern.#componentsOf(this);
    const input = toInput(value, badInput);
    const base = toBase(baseURL, badBase);
    const parts = partsToMatch(input, base, 'execute');
    if (parts === undefined) return null;
    const found: Record<string, unknown> = { inputs: base === undefined ? [input] : [input, base] };
    for (const name of partNames) {
      const { regExp, names } = components[name];
      const match = regExp.exec(parts[name] ?? '');
      if (match === null) return null;
      found[name] = { groups: Object.fromEntries(names.map((group, i) => [group, match[i + 1]])), input: match.input };
    }
    const result: Record<string, unknown> = Object.create(null);
    for (const key of resultKeys) result[key] = found[key];
    return result;
  }

  test(value: unknown = undefined, baseURL: unknown = undefined): boolean {
    const components = URLPattern.#componentsOf(this);
    const parts = partsToMatch(toInput(value, badInput), toBase(baseURL, badBase), 'test');
    return parts !== undefined && partNames.every((name) => components[name].regExp.test(parts[name] ?? ''));
  }
}

defineInterface(URLPattern);
