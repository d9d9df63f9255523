// Windows paths, as text. Each function reads the root with a pattern and leaves the rest to segments.ts.
import { lazy } from '../../engine/lazy.ts';
import { validateString } from '../../engine/validate.ts';
import { process } from '../process/process.ts';
import { foldWindowsNames } from './path_binding.js';
import {
  extensionOf,
  formatPath,
  lastName,
  nameEnd,
  nameStart,
  type ParsedPath,
  splitPath,
  validateBasenameArguments,
  withoutSuffix,
} from './segments.ts';

const globs = lazy(() => import('./glob_pattern.ts'));

const backslash = 92;
const drivePattern = /^[a-z]:/i;
const sharePattern = /^\\\\([^\\]+)\\+([^\\]+)/;
const reservedName = /^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9¹²³])$/i;

const slashed = (path: string): string => path.replaceAll('\\', '/');
const backslashed = (path: string): string => (path.includes('/') ? path.replaceAll('/', '\\') : path);
const driveLength = (path: string): number => (path[1] === ':' && drivePattern.test(path) ? 2 : 0);
const isSeparator = (char: string | undefined): boolean => char === '\\' || char === '/';

interface Rooted {
  /** 'C:', '\\server\share', '\\?' or ''. */
  device: string;
  absolute: boolean;
  rest: string;
}

function splitRoot(original: string): Rooted {
  const path = backslashed(original);
  const share = path[1] === '\\' ? sharePattern.exec(path) : null;
  if (share === null) {
    const rest = path.slice(driveLength(path));
    return { device: path.slice(0, driveLength(path)), absolute: rest[0] === '\\', rest };
  }
  const [whole, server, name] = share;
  if (server === '.' || server === '?') return { device: `\\\\${server}`, absolute: true, rest: path.slice(4) };
  return { device: `\\\\${server}\\${name}`, absolute: true, rest: path.slice(whole.length) };
}

/** The length of the root as written, with the separator that follows it. */
function rootLength(path: string): number {
  const share = isSeparator(path[1]) ? sharePattern.exec(backslashed(path)) : null;
  const length = share?.[0].length ?? driveLength(path);
  return isSeparator(path[length]) ? length + 1 : length;
}

/** 'CON:' for 'CON:x', or '' if the path does not open with a reserved device. */
function reservedDevice(path: string): string {
  const colon = path.indexOf(':');
  return colon > 2 && reservedName.test(path.slice(0, colon)) ? path.slice(0, colon + 1) : '';
}

function workingDirectory(device: string): string {
  if (device === '') return process.cwd();
  // Windows keeps a working directory for each drive in the environment.
  const directory = process.env[`=${device}`] || process.cwd();
  const onOtherDrive = directory[2] === '\\' && directory.slice(0, 2).toLowerCase() !== device.toLowerCase();
  return onOtherDrive ? `${device}\\` : directory;
}

export function resolve(...paths: string[]): string {
  let device = '';
  let absolute = false;
  let rest = '';
  for (let i = paths.length - 1; i >= -1 && !(absolute && device !== ''); i--) {
    const path = i < 0 ? workingDirectory(device) : paths[i];
    if (typeof path !== 'string') validateString(path, `paths[${i}]`);
    const part = splitRoot(path);
    if (device === '') device = part.device;
    else if (part.device !== '' && part.device.toLowerCase() !== device.toLowerCase()) continue;
    if (absolute) continue;
    rest = `${part.rest}\\${rest}`;
    absolute = part.absolute;
  }
  return `${device}${absolute ? '\\' : ''}${foldWindowsNames(rest, absolute)}` || '.';
}

export function normalize(path: string): string {
  validateString(path, 'path');
  const reserved = reservedDevice(path);
  let { device, absolute, rest } = splitRoot(path);
  if (reserved !== '') {
    device = reserved;
    rest = rest.slice(reserved.length);
  } else if (device === '\\\\.' || device === '\\\\?') {
    const name = reservedDevice(rest);
    if (name !== '') device = `\\\\?\\${name}`;
    rest = rest.slice(name.length);
  }
  let tail = foldWindowsNames(rest, absolute) || (absolute ? '' : '.');
  if (tail !== '' && rest.endsWith('\\')) tail += '\\';
  if (absolute) return `${device}\\${tail}`;
  // Folding must not turn a relative path into one that Windows reads as a drive or a device.
  const namesDevice = device === '' && (drivePattern.test(tail) || /:(?:[\\/]|$)/.test(path));
  const isReserved = reserved !== '' || (path.length <= 5 && reservedName.test(path.slice(0, -1)));
  return `${namesDevice || isReserved ? '.\\' : ''}${device}${tail}`;
}

export function isAbsolute(path: string): boolean {
  validateString(path, 'path');
  return /^(?:[a-z]:)?[\\/]/i.test(path);
}

export function join(...paths: string[]): string {
  for (const path of paths) validateString(path, 'path');
  const parts = paths.filter((path) => path !== '');
  let joined = parts.join('\\');
  // Only the first part may ask for a network share.
  if (isSeparator(joined[1]) && !/^[\\/]{2}[^\\/]/.test(parts[0] ?? '')) joined = joined.replace(/^[\\/]{2,}/, '\\');
  return joined.includes(':', 3) && joined.split('\\').some(reservedDevice) ? backslashed(joined) : normalize(joined);
}

export function relative(from: string, to: string): string {
  validateString(from, 'from');
  validateString(to, 'to');
  const target = resolve(to);
  const fromNames = resolve(from).split('\\').filter(Boolean);
  const toNames = target.split('\\').filter(Boolean);
  let shared = 0;
  while (shared < fromNames.length && fromNames[shared]?.toLowerCase() === toNames[shared]?.toLowerCase()) shared++;
  if (shared === 0 && fromNames.length > 0 && toNames.length > 0) return target;
  return [...fromNames.slice(shared).fill('..'), ...toNames.slice(shared)].join('\\');
}

export function toNamespacedPath(path: string): string {
  if (typeof path !== 'string' || path === '') return path;
  const resolved = resolve(path);
  if (resolved.length <= 2) return path;
  if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
  return /^[a-z]:\\/i.test(resolved) ? `\\\\?\\${resolved}` : resolved;
}

export function dirname(path: string): string {
  validateString(path, 'path');
  const floor = rootLength(path);
  const start = nameStart(path, floor, nameEnd(path, floor, backslash), backslash);
  return path.slice(0, start > floor ? start - 1 : floor) || '.';
}

export function basename(path: string, suffix?: string): string {
  validateBasenameArguments(path, suffix);
  return withoutSuffix(path, lastName(path, driveLength(path), backslash), suffix);
}

export function extname(path: string): string {
  validateString(path, 'path');
  return extensionOf(path, driveLength(path), backslash);
}

export function format(pathObject: Partial<ParsedPath>): string {
  return formatPath(pathObject, '\\');
}

export function parse(path: string): ParsedPath {
  validateString(path, 'path');
  return splitPath(path, rootLength(path), backslash);
}

export function matchesGlob(path: string, pattern: string): boolean {
  validateString(path, 'path');
  validateString(pattern, 'pattern');
  const upperDrive = (text: string): string => slashed(text).replace(drivePattern, (drive) => drive.toUpperCase());
  return globs().matchesGlob(upperDrive(path), upperDrive(pattern));
}

export const sep = '\\';
export const delimiter = ';';
