export type PathWatch = { readonly pathWatch: unique symbol };

/** The listener must keep the handle reachable until it is closed. */
export function startWatch(
  path: string | Uint8Array,
  listener: (renamed: boolean, name: ArrayBuffer) => void,
): PathWatch;
export function setWatchReferenced(watch: PathWatch, referenced: boolean): void;
export function closeWatch(watch: PathWatch): void;
