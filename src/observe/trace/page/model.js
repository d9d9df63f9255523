// The recorded events, and the questions that the page asks of them. Times are in milliseconds.

// In the order of event.h and lookout.h.
const types = ['turn', 'phase', 'sleep', 'callback', 'cancelled', 'job', 'helper', 'output'];
const kinds = ['main script', 'timer', 'immediate', 'I/O', 'tick', 'microtask', 'close', 'runtime'];
const kindColors = ['script', 'timer', 'immediate', 'io', 'tick', 'microtask', 'close', 'script'];
const phases = ['timers', 'pending', 'poll', 'check', 'close'];
const poolLanes = ['file', 'compute', 'lookup'];

export function formatDuration(ms) {
  if (ms < 0.9995) return `${(ms * 1000).toFixed(ms < 0.00995 ? 1 : 0)} µs`;
  return ms < 9999.5 ? `${ms.toFixed(ms < 9.95 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** The index of the first item that passes, in a list where all after it do too. */
export function firstIndex(list, passes, from = 0) {
  let [low, high] = [from, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(list[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

class TraceEvent {
  constructor([type, variety, phase, row, site, run, cause, ticket, delay, turn, queued, start, length, text], sites) {
    this.type = types[type];
    this.variety = variety;
    this.phase = phases[phase];
    this.row = row;
    this.site = sites[site];
    this.run = run;
    this.cause = cause;
    this.ticket = ticket;
    this.delay = delay;
    this.turn = turn;
    this.queued = queued === 0 ? undefined : queued / 1e6;
    this.start = start / 1e6;
    this.end = (start + length) / 1e6;
    this.text = text;
    this.lane = undefined;
  }

  get duration() {
    return this.end - this.start;
  }

  get isOnPool() {
    return this.type === 'job' || this.type === 'helper';
  }

  get kind() {
    return this.type === 'callback' || this.type === 'cancelled' ? kinds[this.variety] : this.type;
  }

  get title() {
    if (this.isOnPool) return `${poolLanes[this.variety]} ${this.type}`;
    if (this.type === 'turn') return `turn ${this.turn}`;
    if (this.type === 'sleep') return 'asleep';
    if (this.type === 'output') return this.variety === 1 ? 'stdout' : 'stderr';
    return this.kind === 'timer' ? `timer ${this.delay} ms` : this.kind;
  }

  /** The site without its folders, for where there is little room. */
  get place() {
    return this.site.text.replace(/\S*\//g, '');
  }

  /** The name of a CSS variable. */
  get color() {
    if (this.isOnPool) return this.type;
    if (this.type === 'output') return 'faint';
    return this.kind === this.type ? 'asleep' : kindColors[this.variety];
  }
}

export class Trace {
  callbacks = [];
  #runs = new Map();
  #jobs = new Map();

  constructor({ title, dropped, sites, events }) {
    this.title = title;
    this.dropped = dropped;
    this.events = events.map((row) => new TraceEvent(row, sites)).sort((a, b) => a.start - b.start);
    this.start = this.events[0]?.start ?? 0;
    this.end = this.events.reduce((latest, event) => Math.max(latest, event.end), this.start + 0.001);
    for (const event of this.events) {
      if (event.type === 'callback') this.#runs.set(event.run, this.callbacks[this.callbacks.push(event) - 1]);
      if (event.type === 'job' && event.ticket !== 0) this.#jobs.set(event.ticket, event);
    }
    this.lanes = this.#arrangeLanes();
  }

  /** Each lane has layers, for callbacks inside callbacks. No two events of a layer overlap. */
  #arrangeLanes() {
    const lanes = new Map(
      ['turns', 'script', ...phases, 'output'].map((name, order) => [name, { name, order, layers: [] }]),
    );
    for (const event of this.events) {
      if (event.type === 'phase' || event.type === 'cancelled') continue;
      let name = { turn: 'turns', output: 'output' }[event.type] ?? event.phase ?? 'script';
      if (event.isOnPool) {
        name = `${poolLanes[event.variety]} pool ${event.row}`;
        if (!lanes.has(name)) lanes.set(name, { name, order: (event.variety + 1) * 1e4 + event.row, layers: [] });
      }
      event.lane = lanes.get(name);
      (event.lane.layers[event.isOnPool ? 0 : Math.min(event.row, 3)] ??= []).push(event);
    }
    return [...lanes.values()].sort((a, b) => a.order - b.order);
  }

  /** What led to an event, nearest first. */
  causesOf(event, most) {
    const chain = [];
    for (let last = event; chain.length < most; chain.push(last)) {
      last = (last.type === 'callback' && this.#jobs.get(last.ticket)) || this.#runs.get(last.cause);
      if (last === undefined) break;
    }
    return chain;
  }

  outputOf({ type, run }) {
    return type === 'callback' ? this.events.filter((event) => event.type === 'output' && event.cause === run) : [];
  }

  /** What had been queued by a moment and had yet to start, by kind and in the order in which it left. */
  waitingAt(time) {
    const queues = new Map();
    for (let i = firstIndex(this.events, (event) => event.start > time); i < this.events.length; i++) {
      const event = this.events[i];
      if (!(event.queued <= time) || event.type === 'helper') continue;
      if (!queues.has(event.kind)) queues.set(event.kind, []);
      queues.get(event.kind).push(event);
    }
    return queues;
  }

  longest(count) {
    return this.callbacks.toSorted((a, b) => b.duration - a.duration).slice(0, count);
  }
}
