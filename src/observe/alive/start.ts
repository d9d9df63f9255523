// --why-alive. It reports from outside the program's own queues, so it adds no callback to them.
import { onInterrupt } from '../ending.ts';
import { durationText, printable, stopwatchMs, writeStderr } from '../observe_binding.js';
import { wholeNumberOption } from '../option_values.ts';
import { noteReported, startWhyAlive } from './alive_binding.js';
import { type Keeper, listKeepers, noteBirths } from './keepers.ts';

/** A server may have thousands of sockets from one line. */
const shownOfOneSite = 5;

const duration = (ms: number) => durationText(Math.round(ms * 1e6));

function lineFor({ type, details, ageMs }: Keeper): string {
  const age = ageMs === undefined ? '' : `, ${duration(ageMs)} old`;
  return `  ${type}${details && ` ${printable(details)}`}${age}\n`;
}

export function report(): void {
  const keepers = listKeepers();
  const count = keepers.length === 1 ? '1 thing keeps' : `${keepers.length} things keep`;
  let text = `rondo: after ${duration(stopwatchMs())}, ${count} the loop running\n`;
  for (const group of Map.groupBy(keepers, ({ type, site }) => `${type} ${site?.text}`).values()) {
    text += group.slice(0, shownOfOneSite).map(lineFor).join('');
    if (group.length > shownOfOneSite) text += `  and ${group.length - shownOfOneSite} more like them\n`;
    if (group[0].site !== undefined) text += `    ${group[0].site.text}\n`;
  }
  writeStderr(text);
}

export function start(): void {
  startWhyAlive(wholeNumberOption('--why-alive', 'milliseconds', 0));
  noteBirths();
  onInterrupt(() => {
    report();
    noteReported();
  });
}
