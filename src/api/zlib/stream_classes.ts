// Gzip, BrotliCompress and the other stream classes: each is a mode of ZlibBase.
import { nextTick } from '../../engine/ticks.ts';
import { warnDeprecated } from '../../engine/warnings.ts';
import { withMembersOf } from '../events/legacy_constructor.ts';
import { legacyClass } from '../stream/legacy_class.ts';
import { releaseHandle, ZlibBase } from './coder_stream.ts';
import { constants as c } from './constants.ts';
import { formats } from './formats.ts';
import { numberOr, type Plan, planFor } from './options.ts';
import { setParams } from './zlib_binding.js';

class Zlib extends ZlibBase {
  _level: number;
  _strategy: number;

  constructor(options: unknown, plan: Plan) {
    super(options, plan);
    this._level = plan.level;
    this._strategy = plan.strategy;
  }

  params(level: number, strategy: number, callback?: () => void): void {
    const newLevel = numberOr(this._level, level, 'level', c.Z_MIN_LEVEL, c.Z_MAX_LEVEL);
    const newStrategy = numberOr(this._strategy, strategy, 'strategy', c.Z_DEFAULT_STRATEGY, c.Z_FIXED);
    if (newLevel === this._level && newStrategy === this._strategy) {
      if (callback) nextTick(callback);
      return;
    }
    this.flush(c.Z_SYNC_FLUSH, () => {
      if (this._handle) setParams(this._handle.coder, newLevel, newStrategy);
      this._level = newLevel;
      this._strategy = newStrategy;
      callback?.();
    });
  }
}

export type StreamClass = new (options?: unknown) => ZlibBase;

function warningWithoutNew(Class: StreamClass): StreamClass {
  function construct(this: unknown, options?: unknown): unknown {
    if (new.target) return Reflect.construct(Class, [options], new.target === construct ? Class : new.target);
    if (!(this instanceof Class)) {
      warnDeprecated('DEP0184', `Instantiating ${Class.name} without the 'new' keyword has been deprecated.`);
    }
    return Reflect.apply(Class, this, [options]);
  }
  return withMembersOf(Class, construct, Class.name);
}

const classes = new Map<number, StreamClass>();

for (const { name, mode } of formats) {
  const Base = mode <= c.UNZIP ? Zlib : ZlibBase;
  const Class = class extends Base {
    constructor(options?: unknown) {
      super(options, planFor(mode, options));
    }
  };
  classes.set(mode, warningWithoutNew(legacyClass(Class, name)));
}

export function streamClass(mode: number): StreamClass {
  return classes.get(mode) as StreamClass;
}

/** The `engine` of a convenience method's result: a stream as it would be after doing that work. */
export function spentEngine(mode: number, options: unknown, bytesWritten: number): ZlibBase {
  const engine = new (streamClass(mode))(options);
  engine.bytesWritten = bytesWritten;
  releaseHandle(engine);
  return engine;
}
