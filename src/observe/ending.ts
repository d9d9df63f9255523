// The JavaScript half of ending.h: what the tools do at exit and on Ctrl-C.
import { signals } from '../api/os/constants.ts';
import { signalHooks } from '../api/process/signals.ts';
import { atExit } from '../engine/lifecycle.ts';
import { heldSignal, holdSignals, sayLastWords } from './observe_binding.js';

const interruptHooks: (() => void)[] = [];

function runInterruptHooks(signal: number): void {
  if (signal === signals.SIGINT) for (const hook of interruptHooks) hook();
}

export function conclude(): void {
  runInterruptHooks(heldSignal());
  sayLastWords();
}

/** Has the tools' last words said however the process ends. */
export function watchForEnd(): void {
  if (signalHooks.released !== undefined) return;
  signalHooks.released = holdSignals;
  signalHooks.arrived = runInterruptHooks;
  // A program that signals itself expects not to reach its next line.
  signalHooks.sent = () => heldSignal() !== 0 && conclude();
  holdSignals();
  atExit(conclude);
}

/** On Ctrl-C, whether or not the program listens for it. */
export function onInterrupt(hook: () => void): void {
  watchForEnd();
  interruptHooks.push(hook);
}
