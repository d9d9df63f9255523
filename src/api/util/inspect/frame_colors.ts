// Draws the eye to a stack's own code: greys the runtime's frames and the working directory, and marks packages.
import { process } from '../../process/process.ts';
import type { Stylize } from './options.ts';

const runtimeFrame = /^ {4}at (?:[^/\\(]+ \()?(?:node|rondo):.+:\d+:\d+\)?$/;
const packageName = /(?<=[/\\]node_modules[/\\])(?:@[^/\\]+[/\\])?[^/\\]+/g;

function workingDirectory(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}

function greyDirectory(frame: string, directory: string, stylize: Stylize): string {
  const prefix = [`file://${encodeURI(directory)}/`, `${directory}/`].find((form) => frame.includes(form));
  if (prefix === undefined) return frame;
  const start = frame.indexOf(prefix);
  const rest = frame.slice(start + prefix.length);
  if (frame[start - 1] !== '(' || !rest.endsWith(')'))
    return frame.slice(0, start) + stylize(prefix, 'undefined') + rest;
  return frame.slice(0, start - 1) + stylize(`(${prefix}`, 'undefined') + rest.slice(0, -1) + stylize(')', 'undefined');
}

export function colorFrames(frames: string[], stylize: Stylize): string[] {
  const directory = workingDirectory();
  return frames.map((frame) => {
    if (runtimeFrame.test(frame)) return stylize(frame, 'undefined');
    const marked = frame.replace(packageName, (name) => stylize(name, 'module'));
    return directory === undefined ? marked : greyDirectory(marked, directory, stylize);
  });
}
