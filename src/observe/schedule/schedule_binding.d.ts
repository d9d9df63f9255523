import type { Delay } from './notation.ts';

export interface Settings {
  /** With none, only time is virtual. */
  seed: number | undefined;
  plan: readonly Delay[] | undefined;
  /** The address of the family to join, or empty. */
  family: string;
  /** The causal name of this process or worker. */
  name: number;
  /** A file to append to, or empty. */
  journal: string;
  listsEvents: boolean;
}

/** Returns the family's address. Everything else here needs it to have been called. */
export function steer(settings: Settings): string;
export function noteSpawn(): void;
export function blockFor(ms: number | undefined): void;

// The rest needs a seed.
export function awaitStart(afterUs: number): void;
/** The kinds are those of Scheduler::Kind. */
export function nameCause(kind: number): number;
export function enterCause(name: number, repeat: number, what: string, site: string): void;
export function setSite(site: string): void;
/** Returns the time now. */
export function protectTimeout(ms: number): number;
export function unprotectTimeout(sinceUs: number, ms: number): void;
export function passTime(sinceUs: number, ms: number): void;
