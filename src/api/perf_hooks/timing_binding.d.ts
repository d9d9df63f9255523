/** Since the Unix epoch. */
export function timeOrigin(): number;
/** -1 before the first turn. */
export function loopStart(): number;
export function idleTime(): number;
export function loopCounts(): [turns: number, events: number, eventsWaiting: number];
export function watchCollections(
  callback: (startTime: number, duration: number, kind: number, flags: number) => void,
): void;
export function unwatchCollections(): void;
