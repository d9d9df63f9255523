// The text of error.stack, which V8 asks for when it is first read.
import { hasCodedHeading } from './errors.ts';

type Prepare = (error: Error, sites: readonly object[]) => unknown;

interface Site {
  getFileName(): string;
}

const door = '(node:internal/engine/door:';
const jsonWrapper = 'node:internal/engine/json_parse';
const MainError = Error as { prepareStackTrace?: unknown };

/** Error.prototype.toString, which V8 runs in C++. */
function heading({ name = 'Error', message = '' }: Error): string {
  const kind = `${name}`;
  const text = `${message}`;
  return kind !== '' && text !== '' ? `${kind}: ${text}` : kind + text;
}

/** A stack's text, from call sites or from their descriptions. */
export function writeStack(error: Error, sites: readonly (object | string)[]): string {
  let frames = '';
  for (let i = sites.length - 1; i >= 0; i--) {
    const site = (sites[i] as object | string).toString();
    // A callback's stack ends in the door, which tells the reader nothing.
    if (frames !== '' || i === 0 || !site.includes(door)) frames = `\n    at ${site}${frames}`;
  }
  return (hasCodedHeading(error) ? error.toString() : heading(error)) + frames;
}

/** The first value of Error.prepareStackTrace, to which a program's own may hand on. */
function ErrorPrepareStackTrace(error: Error, sites: readonly object[]): string {
  return writeStack(error, sites);
}

Object.defineProperty(Error, 'prepareStackTrace', {
  value: ErrorPrepareStackTrace,
  writable: true,
  configurable: true,
});

let hiddenScript: string | undefined;

/** For a tool's wrappers, which must not change what a program prints. */
export function hideFramesOf(script: string): void {
  hiddenScript = script;
}

const isShown = (site: object) => (site as Site).getFileName() !== hiddenScript;

/** `scope` is the global object of the error's context, which vm may have made. */
export function formatStack(scope: { Error?: typeof MainError }, error: Error, sites: readonly object[]): unknown {
  const owner = typeof scope.Error?.prepareStackTrace === 'function' ? scope.Error : MainError;
  const prepare = typeof owner.prepareStackTrace === 'function' ? owner.prepareStackTrace : ErrorPrepareStackTrace;
  // The frame under JSON.parse, in its many syntax errors, is the program's.
  const own = (sites[1] as Site | undefined)?.getFileName() === jsonWrapper ? sites.toSpliced(1, 1) : sites;
  return Reflect.apply(prepare as Prepare, owner, [error, hiddenScript === undefined ? own : own.filter(isShown)]);
}
