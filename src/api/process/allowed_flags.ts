// process.allowedNodeEnvironmentFlags: a set that cannot change, whose has() forgives spelling.
import { inheritableOptions } from './system_binding.js';

const names = inheritableOptions();

class NodeEnvironmentFlagsSet extends Set<string> {
  constructor() {
    super();
    for (const name of names) super.add(name);
  }

  override has(flag: unknown): boolean {
    if (typeof flag !== 'string') return false;
    const spelled = flag.replaceAll('_', '-');
    if (spelled.startsWith('-')) return names.includes(spelled.replace(/=.*/s, ''));
    return names.includes(`--${spelled}`) || names.includes(`-${spelled}`);
  }

  override add(): this {
    return this;
  }

  override delete(): boolean {
    return false;
  }

  override clear(): void {}

  // These read the list, since Set.prototype's own methods could still change the set.
  override get size(): number {
    return names.length;
  }

  override forEach(callback: (value: string, key: string, set: Set<string>) => void, thisArg?: unknown): void {
    for (const name of names) callback.call(thisArg, name, name, this);
  }

  override entries(): SetIterator<[string, string]> {
    return new Set(names).entries();
  }

  override values(): SetIterator<string> {
    return new Set(names).values();
  }

  override keys(): SetIterator<string> {
    return this.values();
  }

  override [Symbol.iterator](): SetIterator<string> {
    return this.values();
  }
}

export const allowedNodeEnvironmentFlags: ReadonlySet<string> = Object.freeze(new NodeEnvironmentFlagsSet());
