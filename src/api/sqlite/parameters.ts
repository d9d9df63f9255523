// Puts named and anonymous values in the order of a statement's parameters. It is done before SQLite is called, so a
// getter among them can do no harm.
import { type Options, wrongState } from './errors.ts';

export class Parameters {
  readonly #count: number;
  readonly #byName = new Map<string, number>();
  /** With and without their prefixes. */
  readonly #byAnyName = new Map<string, number>();
  readonly #anonymous: number[] = [];
  readonly #conflict: string | undefined;

  constructor(names: (string | null)[]) {
    this.#count = names.length;
    for (const [place, name] of names.entries()) {
      if (name === null || name[0] === '?') this.#anonymous.push(place);
      if (name === null) continue;
      const bare = name.slice(1);
      const other = this.#byAnyName.get(bare);
      if (other !== undefined) {
        this.#conflict ??= `Cannot create bare named parameter '${bare}' because of conflicting names '${names[other]}' and '${name}'.`;
      }
      this.#byName.set(name, place);
      this.#byAnyName.set(bare, place);
    }
    for (const [name, place] of this.#byName) this.#byAnyName.set(name, place);
  }

  arrange(named: Options | undefined, given: unknown[], allowsBare: boolean, allowsUnknown: boolean): unknown[] {
    const values: unknown[] = [];
    for (let i = 0; i < this.#count; i++) values[i] = null;
    if (named !== undefined) {
      if (allowsBare && this.#conflict !== undefined) throw wrongState(this.#conflict);
      const places = allowsBare ? this.#byAnyName : this.#byName;
      for (const key in named) {
        if (!Object.hasOwn(named, key)) continue;
        const place = places.get(key);
        if (place !== undefined) values[place] = named[key];
        else if (!allowsUnknown) throw wrongState(`Unknown named parameter '${key}'`);
      }
    }
    // One too many goes past the end, where SQLite refuses it.
    const first = named === undefined ? 0 : 1;
    for (let i = first; i < given.length; i++) values[this.#anonymous[i - first] ?? values.length] = given[i];
    return values;
  }
}
