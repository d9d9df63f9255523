// Timers of one duration expire in the order in which they started, so each duration has a plain
// linked list, and only the lists need a heap. Starting or cancelling a timer then takes constant time.
import { agenda, nextDeadline } from './agenda.ts';
import { DeadlineHeap } from './deadline_heap.ts';

/** A list is a ring through its timers and itself. A timer that is in none has null links. */
export interface Link {
  _idlePrev: Link | null;
  _idleNext: Link | null;
}

export class TimerList implements Link {
  _idlePrev: Link | null = this;
  _idleNext: Link | null = this;
  /** Never later than its first timer's, but earlier after that one is cancelled. */
  deadline = 0;
  order = 0;
  position = 0;
  readonly duration: number;

  constructor(duration: number) {
    this.duration = duration;
  }
}

const lists = new Map<number, TimerList>();
const heap = new DeadlineHeap<TimerList>();
// One empty list is kept, because programs often start and cancel the same timer over and over.
let spare: TimerList | undefined;

function publishDeadline(): void {
  agenda[nextDeadline] = heap.first()?.deadline ?? Number.POSITIVE_INFINITY;
}

function openList(duration: number, deadline: number): TimerList {
  const list = new TimerList(duration);
  lists.set(duration, list);
  heap.add(list, deadline);
  publishDeadline();
  return list;
}

export function postpone(list: TimerList, deadline: number): void {
  heap.move(list, deadline);
  publishDeadline();
}

export function closeEmptyList(list: TimerList): void {
  if (list === spare) spare = undefined;
  lists.delete(list.duration);
  heap.remove(list);
  publishDeadline();
}

export function append(timer: Link, duration: number, now: number): void {
  const list = lists.get(duration) ?? openList(duration, now + duration);
  if (list === spare) {
    spare = undefined;
    postpone(list, now + duration);
  }
  const last = list._idlePrev as Link;
  timer._idlePrev = last;
  timer._idleNext = list;
  last._idleNext = timer;
  list._idlePrev = timer;
}

export function unlink(timer: Link): void {
  const previous = timer._idlePrev;
  const next = timer._idleNext;
  if (previous === null || next === null) return;
  previous._idleNext = next;
  next._idlePrev = previous;
  timer._idlePrev = timer._idleNext = null;
  if (previous !== next) return;
  if (spare !== undefined) closeEmptyList(spare);
  spare = previous as TimerList;
}

export function firstDueList(now: number): TimerList | undefined {
  const list = heap.first();
  return list !== undefined && list.deadline <= now ? list : undefined;
}
