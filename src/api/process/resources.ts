// What keeps the loop alive, for process.getActiveResourcesInfo and --why-alive. Handles are listed as
// they open and close. Timers and requests are far more frequent, so each API counts its own when asked.

export interface ActiveHandle {
  /** Node's name for it, such as 'TCPServerWrap'. Undefined for one that does not count. */
  readonly resourceType: string | undefined;
  /** The object that the program holds, if that is not the handle itself. */
  readonly owner?: object | undefined;
  hasRef(): boolean;
  /** Node's name for a request that it is waiting on. */
  pendingRequest?(): string | undefined;
  /** For people: a name such as 'TCP server', and what tells it from others. */
  describe?(): [name: string, details: string];
}

type Reporter = () => string[];

export const openHandles = new Set<ActiveHandle>();
export const handleHooks: { opened?(handle: ActiveHandle): void } = {};
const timerReporters: Reporter[] = [];
const requestReporters: Reporter[] = [];

export function handleOpened(handle: ActiveHandle): void {
  openHandles.add(handle);
  handleHooks.opened?.(handle);
}

export function handleClosed(handle: ActiveHandle): void {
  openHandles.delete(handle);
}

/** `reporter` gives one type name for each of its resources that keeps the loop alive. */
export function reportResources(reporter: Reporter): void {
  timerReporters.push(reporter);
}

/** The same for operations that are under way. */
export function reportRequests(reporter: Reporter): void {
  requestReporters.push(reporter);
}

const referencedHandles = () => [...openHandles].filter((handle) => handle.hasRef());

function requestTypes(): string[] {
  const ofHandles = [...openHandles].flatMap((handle) => handle.pendingRequest?.() ?? []);
  return [...requestReporters.flatMap((reporter) => reporter()), ...ofHandles];
}

export function getActiveResourcesInfo(): string[] {
  const handles = referencedHandles().flatMap((handle) => handle.resourceType ?? []);
  return [...requestTypes(), ...handles, ...timerReporters.flatMap((reporter) => reporter())];
}

export function _getActiveHandles(): object[] {
  return referencedHandles().map((handle) => handle.owner ?? handle);
}

/** rondo has no object for a request, so each is a stand-in whose class has Node's name. */
export function _getActiveRequests(): object[] {
  return requestTypes().map((type) => new ({ [type]: class {} })[type]());
}
