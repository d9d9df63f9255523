// Lists what keeps the loop running. Where and when each thing was made is known only after noteBirths().
import { type ActiveHandle, handleHooks, openHandles } from '../../api/process/resources.ts';
import { agenda, referencedImmediates } from '../../api/timers/agenda.ts';
import type { Timeout } from '../../api/timers/timeouts.ts';
import { listedTimers } from '../../api/timers/timer_lists.ts';
import { nowMs } from '../../api/timers/timers_binding.js';
import { describeSite, type Site, type SiteId, siteHere, stopwatchMs, unfinishedJobs } from '../observe_binding.js';
import { followOrigins, origins } from '../origins.ts';
import { describeHandle, isIdle } from './handle_details.ts';

export interface Keeper {
  /** Such as 'timer' or 'TCP server'. */
  type: string;
  details: string;
  ageMs: number | undefined;
  site: Site | undefined;
}

interface Birth {
  site: SiteId;
  ms: number;
}

const births = new WeakMap<object, Birth>();
let newestImmediate: Birth | undefined;

export function noteBirths(): void {
  handleHooks.opened = (handle) => births.set(handle, { site: siteHere(), ms: stopwatchMs() });
  followOrigins(origins.Detail.timersAndIo, {
    captured({ kind, resource, site }) {
      if (kind === origins.Kind.timer) births.set(resource as object, { site, ms: stopwatchMs() });
      if (kind === origins.Kind.immediate) newestImmediate = { site, ms: stopwatchMs() };
    },
  });
}

function keeper(type: string, details: string, birth: Birth | undefined): Keeper {
  return { type, details, ageMs: birth && stopwatchMs() - birth.ms, site: birth && describeSite(birth.site) };
}

function ofTimer(timer: Timeout): Keeper {
  const delay = timer._idleTimeout;
  const dueMs = Math.max(Math.round(timer._idleStart + delay - nowMs()), 0);
  if (timer._repeat) return keeper('interval', `every ${delay} ms`, births.get(timer));
  return keeper('timer', `of ${delay} ms, due in ${dueMs} ms`, births.get(timer));
}

function ofHandle(handle: ActiveHandle): Keeper {
  const [type, details] = describeHandle(handle);
  return keeper(type, details, births.get(handle));
}

export function listKeepers(): Keeper[] {
  const handles = [...openHandles].filter((handle) => handle.hasRef() && !isIdle(handle));
  const timers = (listedTimers() as Timeout[]).filter((timer) => timer.hasRef());
  const immediates = agenda[referencedImmediates];
  return [
    ...handles.map(ofHandle),
    ...timers.map(ofTimer),
    ...(immediates > 0
      ? [keeper('immediate', immediates > 1 ? `the newest of ${immediates}` : '', newestImmediate)]
      : []),
    ...unfinishedJobs().map(([lane, site, ms, thread]) =>
      keeper('pool job', `${thread === 0 ? 'waiting' : 'running'} in the ${lane} lane`, { site, ms }),
    ),
  ];
}
