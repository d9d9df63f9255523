// Between paths and file URLs. Most paths need no escaping, and those spare a program the loading of URL.
import { lazy } from '../../engine/lazy.ts';
import { process } from '../process/process.ts';

const fileUrls = lazy(() => import('../url/file_url.ts'));

const plainPath = /^[\w/.@+!$&'(),:;=-]*$/;

/** The path must be absolute and normal. */
export function urlOfPath(path: string): string {
  return plainPath.test(path) ? `file://${path}` : fileUrls().pathToFileURL(path).href;
}

/** The URL must be normal. Undefined unless it is a file URL. */
export function pathOfUrl(url: string): string | undefined {
  if (url.startsWith('file:///') && plainPath.test(url)) return url.slice('file://'.length);
  return url.startsWith('file:') ? fileUrls().fileURLToPath(url) : undefined;
}

/** With a trailing slash. A program can run from a folder that has been deleted. */
export function workingDirectory(): string {
  try {
    const directory = process.cwd();
    return directory === '/' ? directory : `${directory}/`;
  } catch {
    return '/';
  }
}

export function isInNodeModules(pathOrUrl: string): boolean {
  return pathOrUrl.includes('/node_modules/');
}
