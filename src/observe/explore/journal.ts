// Reads what a run wrote through schedule/journal.h.
import type { Delay } from '../schedule/notation.ts';

export interface Happening {
  tag: number;
  /** Such as 'writeFile' or 'timer'. */
  what: string;
  /** Such as 'a.js:7'. It may be empty. */
  site: string;
}

export interface Journal {
  hung: boolean;
  delays: Delay[];
  /** Each delay as it began, and each callback if the run was asked to explain itself. */
  entries: (Happening & { ran: boolean })[];
}

/** The function that the program called says more than these. */
const unnamedJobs = ['job', 'findAddresses', 'findNames'];

export function parseJournal(text: string): Journal {
  const journal: Journal = { hung: false, delays: [], entries: [] };
  for (const line of text.split('\n')) {
    const [fact, number, us, kind = '', site = '', api = ''] = line.split('\t');
    const what = (unnamedJobs.includes(kind) && api) || kind;
    const tag = Number(number);
    const isDelay = fact === 'starts' || fact === 'ends';
    if (fact === 'hung') journal.hung = true;
    if (isDelay) journal.delays.push({ tag, us: Number(us), beforeStart: fact === 'starts' });
    if (isDelay || fact === 'ran') journal.entries.push({ tag, what, site, ran: !isDelay });
  }
  return journal;
}
