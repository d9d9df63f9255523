// The entries of the performance timeline that have no behaviour of their own.
import { illegalConstructor, invalidThis } from '../../engine/errors.ts';
import { inspectAsJson } from './inspect_as_json.ts';

/** The constructors refuse anyone who lacks this. */
export const internal = Symbol('internal');

export interface EntryFields {
  name: string;
  entryType: string;
  startTime: number;
  duration: number;
  detail?: unknown;
  [more: string]: unknown;
}

let fieldsOf: (entry: unknown, type: string) => EntryFields;

export interface PerformanceEntry
  extends Readonly<Pick<EntryFields, 'name' | 'entryType' | 'startTime' | 'duration'>> {}

export class PerformanceEntry {
  readonly #fields: EntryFields;

  constructor(key: unknown = undefined, fields: EntryFields | undefined = undefined) {
    if (key !== internal || fields === undefined) throw illegalConstructor();
    this.#fields = fields;
  }

  toJSON(): object {
    return { ...fieldsOf(this, 'PerformanceEntry') };
  }

  static {
    fieldsOf = (entry, type) => {
      if (Object(entry) !== entry || !(#fields in (entry as object))) throw invalidThis(type);
      return (entry as PerformanceEntry).#fields;
    };
  }
}
inspectAsJson(PerformanceEntry);

/** Gives a class of entry read-only attributes. */
export function exposeFields(Class: { name: string; prototype: PerformanceEntry }, names: readonly string[]): void {
  for (const name of names) {
    Object.defineProperty(Class.prototype, name, {
      enumerable: true,
      configurable: true,
      get() {
        return fieldsOf(this, Class.name)[name];
      },
    });
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
}
exposeFields(PerformanceEntry, ['name', 'entryType', 'startTime', 'duration']);

export class PerformanceMeasure extends PerformanceEntry {}
exposeFields(PerformanceMeasure, ['detail']);

export class PerformanceNodeEntry extends PerformanceEntry {}
exposeFields(PerformanceNodeEntry, ['detail']);
