// Puts a shrunk schedule into words, by comparing the order of its callbacks with the order when nothing is delayed.
import type { Delay } from '../schedule/notation.ts';
import type { Happening, Journal } from './journal.ts';

const named = ({ what, site }: Happening): string => (site === '' ? `the ${what}` : `the ${what} at ${site}`);

function verbFor(held: Happening, { beforeStart }: Delay): string {
  if (beforeStart) return 'started';
  return held.what.includes(' ') || held.what === 'input' || held.what === 'datagram' ? 'came' : 'finished';
}

function explainDelay(delay: Delay, { entries }: Journal, usual: Journal): string {
  const heldAt = entries.findIndex(({ tag, ran }) => tag === delay.tag && !ran);
  const held = entries[heldAt] as Happening;
  if (held.what === 'first turn') return 'a zero timer was due before the first immediate';
  const ranAt = entries.findIndex(({ tag, ran }) => tag === delay.tag && ran);
  const subject = `${named(held)} ${verbFor(held, delay)}`;

  const usualRuns = usual.entries.filter(({ ran }) => ran).map(({ tag }) => tag);
  const usuallyEarlier = new Set(usualRuns.slice(0, Math.max(usualRuns.indexOf(delay.tag), 0)));
  const overtakers = entries
    .slice(heldAt, ranAt < 0 ? undefined : ranAt)
    .filter(({ tag, ran }) => ran && !usuallyEarlier.has(tag));
  const last =
    overtakers.findLast(({ site, what }) => site !== '' && !what.startsWith('internal ')) ?? overtakers.at(-1);
  if (last === undefined) return `${subject} ${delay.us / 1000} ms late`;
  if (ranAt < 0) return `${named(held)} was still pending when ${named(last)} ran`;
  return `${subject} after ${named(last) === named(held) ? named(last).replace('the', 'another') : named(last)}`;
}

export function explain(journal: Journal, usual: Journal): string[] {
  return [...new Set(journal.delays.map((delay) => explainDelay(delay, journal, usual)))];
}
