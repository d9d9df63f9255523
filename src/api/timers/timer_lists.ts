// Timers of one duration expire in the order in which they started, so each duration has a plain list,
// and only the lists need a heap. Starting or cancelling a timer then takes constant time, amortised.
//
// A list is an array with gaps and not a chain: cancelling touches no neighbour, and the collector can
// move its timers in parallel and lays them out in the order in which they will run.
//
// Any call can overflow the stack, and the program may catch that. So changes come in an order that is sound wherever
// it stops: at worst an empty list stays, or the published deadline is early.
import { agenda, nextDeadline } from './agenda.ts';
import { DeadlineHeap } from './deadline_heap.ts';

export interface Listed {
  /** Null while it is in none. */
  _list: TimerList | null;
  _slot: number;
}

export class TimerList {
  readonly slots: (Listed | null)[] = [null];
  /** The slots outside `start` to `end` are empty. */
  start = 0;
  end = 0;
  count = 0;
  /** Never later than its first timer's, but earlier after that one is cancelled. */
  deadline = 0;
  order = 0;
  position = 0;
  readonly duration: number;

  constructor(duration: number) {
    this.duration = duration;
  }

  first(): Listed | null {
    if (this.count === 0) return null;
    while (this.slots[this.start] === null) this.start++;
    return this.slots[this.start];
  }

  /** Closes the gaps, and leaves room for at least as many timers again. */
  makeRoom(): void {
    const { slots, end } = this;
    if (this.count < end) {
      let kept = 0;
      for (let slot = this.start; slot < end; slot++) {
        const timer = slots[slot];
        if (timer === null) continue;
        slots[slot] = null;
        slots[kept] = timer;
        timer._slot = kept++;
      }
      this.start = 0;
      this.end = kept;
    }
    const size = this.count * (this.count < 1024 ? 4 : 2);
    if (size < slots.length / 4) slots.length = size + 1;
    while (slots.length < size) slots.push(null);
  }
}

const lists = new Map<number, TimerList>();
// A look-up in the map is a quarter of the cost of starting a timer, so the lists used last are here too, by duration.
const recentSlots = 1024;
const recent: (TimerList | undefined)[] = Array.from({ length: recentSlots });
const heap = new DeadlineHeap<TimerList>();
// One empty list is kept, because programs often start and cancel the same timer over and over.
let spare: TimerList | undefined;

function publishDeadline(): void {
  agenda[nextDeadline] = heap.first()?.deadline ?? Number.POSITIVE_INFINITY;
}

function openList(duration: number, deadline: number): TimerList {
  const list = new TimerList(duration);
  heap.add(list, deadline);
  lists.set(duration, list);
  if (deadline < agenda[nextDeadline]) agenda[nextDeadline] = deadline;
  return list;
}

export function postpone(list: TimerList, deadline: number): void {
  heap.move(list, deadline);
  publishDeadline();
}

export function closeEmptyList(list: TimerList): void {
  heap.remove(list);
  if (list === spare) spare = undefined;
  lists.delete(list.duration);
  recent[list.duration & (recentSlots - 1)] = undefined;
  publishDeadline();
}

function listFor(duration: number, now: number): TimerList {
  const slot = duration & (recentSlots - 1);
  if (recent[slot]?.duration !== duration) recent[slot] = lists.get(duration) ?? openList(duration, now + duration);
  return recent[slot] as TimerList;
}

export function append(timer: Listed, duration: number, now: number): void {
  const list = listFor(duration, now);
  if (list === spare) {
    postpone(list, now + duration);
    spare = undefined;
  }
  placeLast(timer, list);
  list.count++;
}

/** The timer is in this list, or in none. */
export function placeLast(timer: Listed, list: TimerList): void {
  if (list.end === list.slots.length) list.makeRoom();
  if (timer._list !== null) list.slots[timer._slot] = null;
  timer._list = list;
  timer._slot = list.end;
  list.slots[list.end++] = timer;
}

export function unlist(timer: Listed): void {
  const list = timer._list;
  if (list === null) return;
  timer._list = null;
  list.slots[timer._slot] = null;
  if (--list.count > 0) return;
  list.start = list.end = 0;
  if (spare !== undefined) closeEmptyList(spare);
  spare = list;
}

export function listedTimers(): Listed[] {
  return [...lists.values()].flatMap((list) => list.slots.filter((timer) => timer !== null));
}

export function firstDueList(now: number): TimerList | undefined {
  const list = heap.first();
  if (list !== undefined && list.deadline <= now) return list;
  publishDeadline(); // in case it was left early
  return undefined;
}
