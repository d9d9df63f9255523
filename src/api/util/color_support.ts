// Whether output to a stream should be coloured.
import { lazy } from '../../engine/lazy.ts';
import { process } from '../process/process.ts';

const colorDepth = lazy(() => import('../tty/color_depth.ts'));

export interface MaybeTerminal {
  isTTY?: boolean;
  getColorDepth?(): number;
}

export function environmentHasColor(): boolean {
  return colorDepth().getColorDepth(process.env) > 2;
}

export function wantsColor(stream: object | undefined): boolean {
  if (process.env.FORCE_COLOR !== undefined) return environmentHasColor();
  const terminal = stream as MaybeTerminal | undefined;
  if (!terminal?.isTTY) return false;
  return typeof terminal.getColorDepth !== 'function' || terminal.getColorDepth() > 2;
}
