/** Figures about the event loop, counted from when this module is first loaded. All times are in milliseconds. */
declare module 'rondo:loop' {
  /** Percentiles are within 2%. */
  export interface Durations {
    count: number;
    sum: number;
    p50: number;
    p90: number;
    p99: number;
    max: number;
  }

  /** The time spent in each phase's callbacks, with the ticks and microtasks that follow them. */
  export interface Phases {
    /** How many turns have begun. */
    turns: number;
    timers: number;
    pending: number;
    poll: number;
    check: number;
    close: number;
    /** Waiting for something to happen. */
    asleep: number;
  }

  export interface Lane {
    /** These three describe the whole process at this moment. */
    threads: number;
    running: number;
    waiting: number;
    /** How long this thread's jobs waited for a thread of the lane, and how long they ran. */
    wait: Durations;
    run: Durations;
  }

  export interface Handle {
    /** Such as 'timer', 'interval', 'TCP server', 'TCP socket', 'child process' or 'pool job'. */
    type: string;
    /** For people to read. */
    details: string;
    /** These two need --why-alive, except for the age of a pool job. */
    age: number | undefined;
    site: { file: string; line: number; column: number } | undefined;
  }

  export function phases(): Phases;
  /** How long each turn was busy, which is how long an event that had just missed it had to wait. */
  export function delay(): Durations;
  export function pool(): Record<'file' | 'compute' | 'lookup', Lane>;
  /** What keeps the loop running. */
  export function handles(): Handle[];
  /** Empties every `Durations`, so that the next reading covers only the time since. */
  export function reset(): void;
}
