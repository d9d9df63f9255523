// An emitter's `_events`. Packages read it, so it holds what Node's does: a function for one listener, an array for
// several. While an emit is walking an array, that array is only appended to or replaced. So emit need not copy one.

export type EventName = string | symbol;
export type Listener = (...args: never[]) => unknown;
/** A registered listener. One added by `once` is a wrapper, with the original in `listener`. */
export type Registered = ((...args: unknown[]) => unknown) & { listener?: Listener };
export type Several = Registered[] & { warned?: boolean };
export type ListenerTable = Record<EventName, Registered | Several | undefined>;

/** The arrays that emits are walking, the innermost last. */
export const walking: Several[] = [];

export const matches = (entry: Registered, listener: unknown): boolean =>
  entry === listener || entry.listener === listener;

function keepWarned(old: Several, replacement: Several): Several {
  if (old.warned) replacement.warned = true;
  return replacement;
}

function isWalked(several: Several): boolean {
  for (let depth = walking.length - 1; depth >= 0; depth--) if (walking[depth] === several) return true;
  return false;
}

/** Each of these two returns the array that takes the place of `several`. */
export function withFirst(several: Several, listener: Registered): Several {
  if (isWalked(several)) return keepWarned(several, several.toSpliced(0, 0, listener));
  several.unshift(listener);
  return several;
}

export function without(several: Several, index: number): Several {
  if (isWalked(several)) return keepWarned(several, several.toSpliced(index, 1));
  if (index === 0) {
    several.shift();
    return several;
  }
  for (let i = index + 1; i < several.length; i++) several[i - 1] = several[i] as Registered;
  several.pop();
  return several;
}
