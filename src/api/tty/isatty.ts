// tty.isatty, apart from the streams so that colour libraries load nothing else.
import { isTerminal } from './terminal_binding.js';

export function isatty(fd: unknown): boolean {
  return typeof fd === 'number' && fd === (fd | 0) && isTerminal(fd | 0);
}
