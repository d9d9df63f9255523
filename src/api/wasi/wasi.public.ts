// Runs WebAssembly programs that use WASI preview 1.
import { codedError, invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import {
  validateArray,
  validateBoolean,
  validateFunction,
  validateInt32,
  validateObject,
  validateString,
} from '../../engine/validate.ts';
import { warnExperimental } from '../../engine/warnings.ts';
import { reallyExit } from '../process/exit.ts';
import * as calls from './calls_binding.js';
import { create, type Guest, isMemory } from './guest_binding.js';

type Bag = Record<string, unknown>;
type SystemCall = (guest: Guest, memory: unknown, ...values: unknown[]) => number;

// emnapi finds these by their descriptions, to start a module's threads.
const kSetMemory = Symbol('kSetMemory');
const kStarted = Symbol('kStarted');
const kInstance = Symbol('kInstance');
/** Thrown through the guest to end it. */
const kExitCode = Symbol('kExitCode');

const importNames = new Map([
  ['preview1', 'wasi_snapshot_preview1'],
  ['unstable', 'wasi_unstable'],
]);

warnExperimental('WASI');

function entriesOf(value: unknown, name: string): [string, unknown][] {
  if (value === undefined) return [];
  validateObject(value, name);
  return Object.entries(value);
}

function createGuest(options: Bag): Guest {
  const { args = [], stdin = 0, stdout = 1, stderr = 2 } = options;
  validateArray(args, 'options.args');
  const env = entriesOf(options.env, 'options.env').flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${value}`,
  );
  const preopens = entriesOf(options.preopens, 'options.preopens');
  validateInt32(stdin, 'options.stdin', 0);
  validateInt32(stdout, 'options.stdout', 0);
  validateInt32(stderr, 'options.stderr', 0);
  const made = create(
    args.map(String),
    env,
    [stdin, stdout, stderr],
    preopens.map(([name]) => name),
    preopens.map(([, path]) => String(path)),
  );
  if (!Array.isArray(made)) return made;
  const code = `UVWASI_${made[1]}`;
  throw Object.assign(new Error(`${code}, uvwasi_init`), { errno: made[0], code, syscall: 'uvwasi_init' });
}

function exportsOf(instance: unknown): Bag {
  validateObject(instance, 'instance');
  const { exports } = instance as Bag;
  validateObject(exports, 'instance.exports');
  return exports as Bag;
}

function validateAbsent(value: unknown, name: string): void {
  if (value !== undefined) throw invalidArgType(name, 'undefined', value);
}

class WASI {
  readonly wasiImport: Record<string, (...values: unknown[]) => number> = {};
  readonly #importName: string;
  #memory: unknown;
  #exitCode = 0;
  [kStarted] = false;
  [kInstance]: unknown;

  [kSetMemory] = (memory: unknown): void => {
    if (!isMemory(memory)) {
      throw codedError(
        TypeError,
        'ERR_INVALID_ARG_TYPE',
        '"instance.exports.memory" property must be a WebAssembly.Memory object',
      );
    }
    this.#memory = memory;
  };

  constructor(options: unknown = {}) {
    validateObject(options, 'options');
    const { version, returnOnExit = true } = options as Bag;
    validateString(version, 'options.version');
    const importName = importNames.get(version);
    if (importName === undefined) throw invalidArgValue('options.version', version, 'unsupported WASI version');
    validateBoolean(returnOnExit, 'options.returnOnExit');
    this.#importName = importName;
    const guest = createGuest(options as Bag);
    for (const [name, call] of Object.entries(calls as Record<string, SystemCall>)) {
      this.wasiImport[name] = (...values) => call(guest, this.#memory ?? notStarted(), ...values);
    }
    this.wasiImport.proc_exit = (code) => {
      if (!returnOnExit) reallyExit(Number(code) | 0);
      this.#exitCode = code as number;
      throw kExitCode;
    };
  }

  finalizeBindings(instance: unknown, options: { memory?: unknown } = {}): void {
    if (this[kStarted]) throw codedError(Error, 'ERR_WASI_ALREADY_STARTED', 'WASI instance has already started');
    const exports = exportsOf(instance);
    const { memory = exports.memory } = options;
    this[kSetMemory](memory);
    this[kInstance] = instance;
    this[kStarted] = true;
  }

  start(instance: unknown): number {
    this.finalizeBindings(instance);
    const { _start, _initialize } = exportsOf(instance);
    validateFunction(_start, 'instance.exports._start');
    validateAbsent(_initialize, 'instance.exports._initialize');
    try {
      _start();
    } catch (error) {
      if (error !== kExitCode) throw error;
    }
    return this.#exitCode;
  }

  initialize(instance: unknown): void {
    this.finalizeBindings(instance);
    const { _start, _initialize } = exportsOf(instance);
    validateAbsent(_start, 'instance.exports._start');
    if (_initialize === undefined) return;
    validateFunction(_initialize, 'instance.exports._initialize');
    _initialize();
  }

  getImportObject(): object {
    return { [this.#importName]: this.wasiImport };
  }
}

function notStarted(): never {
  throw codedError(Error, 'ERR_WASI_NOT_STARTED', 'wasi.start() has not been called');
}

export default { WASI };
