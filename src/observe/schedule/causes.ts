// Tells the scheduler of timers and immediates, which are queued in TypeScript: each is the cause of what it starts.
import type { Timeout } from '../../api/timers/timeouts.ts';
import { installTracker, type Ticket, type Tracker } from '../../engine/async_context.ts';
import { describeSite, printable, siteHere } from '../observe_binding.js';
import { enterCause, nameCause, protectTimeout, setSite, unprotectTimeout } from './schedule_binding.js';

/** As in Scheduler::Kind. */
export const Kind = { timer: 2, immediate: 3, child: 4 } as const;

/** A timer this long is taken for a limit that the program expects never to reach. */
const shortestTimeoutMs = 1000;

class Cause {
  readonly inner: Ticket;
  readonly site: string;
  /** Empty for a callback that is part of another event, such as a tick. */
  what = '';
  name = 0;
  repeats = 0;
  timeoutMs = 0;
  protectedSinceUs = 0;

  constructor(inner: Ticket, site: string) {
    this.inner = inner;
    this.site = site;
  }
}

const unwrap = (ticket: Ticket): Ticket => (ticket instanceof Cause ? ticket.inner : ticket);

let findsSites = false;
let site = '';

function moveTo(place: string): void {
  site = place;
  setSite(place);
}

/** False if the library is working alone, and the site stays the line that set it to work. */
function moveToCaller(): boolean {
  const found = findsSites ? describeSite(siteHere()) : undefined;
  // Two columns of the journal.
  if (found !== undefined) moveTo(`${printable(found.place)}\t${found.api}`);
  return found !== undefined;
}

export function currentSite(): string {
  moveToCaller();
  return site;
}

function causeFor(inner: Ticket, type: string, resource: object | undefined): Ticket {
  const isTimer = type === 'Timeout';
  if (!isTimer && type !== 'Immediate') return findsSites ? new Cause(inner, currentSite()) : inner;
  const origin = moveToCaller() ? '' : 'internal ';
  const cause = new Cause(inner, site);
  cause.what = origin + (isTimer ? 'timer' : 'immediate');
  cause.name = nameCause(isTimer ? Kind.timer : Kind.immediate);
  const timer = resource as Timeout;
  if (isTimer && timer._idleTimeout >= shortestTimeoutMs && timer._repeat === null) {
    cause.timeoutMs = timer._idleTimeout;
    cause.protectedSinceUs = protectTimeout(cause.timeoutMs);
  }
  return cause;
}

const trackCauses = (inner: Tracker): Tracker => ({
  capture: (type, resource) => causeFor(inner.capture(type, resource), type, resource),
  enter(ticket) {
    if (ticket instanceof Cause) {
      if (findsSites) moveTo(ticket.site);
      if (ticket.what !== '') enterCause(ticket.name, ticket.repeats++, ticket.what, ticket.site);
    }
    inner.enter(unwrap(ticket));
  },
  leave: (ticket) => inner.leave(unwrap(ticket)),
  release(ticket) {
    if (ticket instanceof Cause && ticket.timeoutMs > 0) unprotectTimeout(ticket.protectedSinceUs, ticket.timeoutMs);
    inner.release(unwrap(ticket));
  },
  unwind: () => inner.unwind(),
});

export function followCauses(withSites: boolean): void {
  findsSites = withSites;
  installTracker(trackCauses);
}
