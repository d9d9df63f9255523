// Draws the lanes. After each bar it skips to the next pixel by binary search, so the cost of a frame
// depends on the width of the window and not on the number of events.
import { beginDrawing } from './elements.js';
import { firstIndex, formatDuration } from './model.js';

export const gutter = 112;
const margin = 12;
const rulerHeight = 22;
const laneHeight = 26;
const shortestSpan = 0.002;
const inkOnBars = '#141a26';

export class Timeline {
  /** The selected event, followed by its causes. */
  chain = [];
  #frameRequested = false;
  #load = [];

  constructor(trace, canvas, overview) {
    Object.assign(this, { trace, canvas, overview, from: trace.start, to: trace.end });
    canvas.style.height = `${rulerHeight + trace.lanes.length * laneHeight}px`;
    new ResizeObserver(() => this.redraw()).observe(canvas);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.redraw());
  }

  get plotWidth() {
    return Math.max(this.canvas.clientWidth - gutter - margin, 1);
  }

  timeAt(x, from = this.from, to = this.to) {
    return from + ((x - gutter) / this.plotWidth) * (to - from);
  }

  show(from, to) {
    const { start, end } = this.trace;
    const span = Math.min(Math.max(to - from, shortestSpan), end - start);
    this.from = Math.min(Math.max((from + to - span) / 2, start), end - span);
    this.to = this.from + span;
    this.redraw();
  }

  zoom(factor, around = (this.from + this.to) / 2) {
    const bounded = Math.max(factor, shortestSpan / (this.to - this.from));
    this.show(around - (around - this.from) * bounded, around + (this.to - around) * bounded);
  }

  pan(by) {
    this.show(this.from + by, this.to + by);
  }

  reveal({ start, end }) {
    if (end < this.from || start > this.to) this.pan(start - (this.from + this.to) / 2);
  }

  /** The nearest within a few pixels, since most events are narrower than one. */
  eventAt(x, y) {
    const time = this.timeAt(x);
    const distance = (event) => Math.max(event.start - time, time - event.end, 0);
    const layers = this.trace.lanes[Math.floor((y - rulerHeight) / laneHeight)]?.layers ?? [];
    const near = layers.toReversed().flatMap((events = []) => {
      const index = firstIndex(events, (event) => event.end >= time);
      return events.slice(Math.max(index - 1, 0), index + 1);
    });
    const reach = this.timeAt(x + 3) - time;
    const rank = (event) => (event.type === 'sleep' ? reach : distance(event));
    const found = near.filter((event) => x >= gutter && distance(event) <= reach);
    return found.sort((a, b) => rank(a) - rank(b))[0];
  }

  redraw() {
    if (this.#frameRequested) return;
    this.#frameRequested = true;
    requestAnimationFrame(() => {
      this.#frameRequested = false;
      this.#drawLanes();
      this.#drawOverview();
    });
  }

  #drawLanes() {
    const scale = this.plotWidth / (this.to - this.from);
    const drawing = { ...beginDrawing(this.canvas), scale, xOf: (time) => gutter + (time - this.from) * scale };
    const { context, paint, width, height } = drawing;
    for (const [index, lane] of this.trace.lanes.entries()) {
      lane.top = rulerHeight + index * laneHeight;
      paint('panel');
      context.fillRect(0, lane.top, gutter - 4, laneHeight);
      paint('rule');
      context.fillRect(0, lane.top, width, 1);
      paint(lane.layers.length > 0 ? 'ink' : 'faint');
      context.fillText(lane.name, 16, lane.top + laneHeight / 2 + 1);
    }
    context.beginPath();
    context.rect(gutter - 2, 0, width, height);
    context.clip();
    this.#drawRuler(drawing);
    for (const lane of this.trace.lanes) {
      for (const [depth, events = []] of lane.layers.entries())
        this.#drawBars(drawing, events, lane.top + 4, depth * 4);
    }
    this.#drawChain(drawing);
  }

  #drawRuler({ context, paint, height, scale, xOf }) {
    const power = 10 ** Math.floor(Math.log10(100 / scale));
    const step = power * [1, 2, 5, 10].find((multiple) => power * multiple * scale >= 100);
    const [unit, size] = step >= 1000 ? ['s', 1000] : ['ms', 1];
    const decimals = Math.max(-Math.floor(Math.log10(step) + 1e-9), 0);
    for (let mark = Math.floor(this.from / step); mark * step <= this.to; mark++) {
      const x = Math.round(xOf(mark * step));
      paint('rule');
      context.fillRect(x, 4, 1, height);
      paint('faint');
      context.fillText(`${((mark * step) / size).toFixed(decimals)} ${unit}`, x + 5, rulerHeight / 2 + 1);
    }
  }

  #drawBars({ context, paint, width, scale, xOf }, events, top, inset) {
    const height = laneHeight - 7 - inset;
    let index = firstIndex(events, (event) => event.end >= this.from);
    while (index < events.length && events[index].start <= this.to) {
      const event = events[index];
      const left = Math.max(xOf(event.start), gutter - 4);
      const next = events[index + 1];
      // Output has no length: its text runs on until the next.
      const room =
        Math.min(xOf(event.type === 'output' ? (next?.start ?? Number.POSITIVE_INFINITY) : event.end), width) - left;
      const isQuiet = event.color === 'asleep' || event.type === 'output';
      const barWidth = event.type === 'output' ? 2 : Math.max(room > 4 ? room - 1 : room, isQuiet ? 1 : 2);
      const shift = event.type === 'sleep' && room > 6 ? 2 : 0; // so as not to cover the callback before
      paint(event.color);
      context.fillRect(left + shift, top + inset, barWidth - shift, height);
      if (room > 36) {
        const label = labelOf(event);
        paint(isQuiet ? 'faint' : inkOnBars);
        context.fillText(fitted(context, label, room - 12), left + 6, top + inset + height / 2 + 1);
      }
      const covered = this.from + (left + Math.max(room, 1) - gutter) / scale;
      index = room >= 1 ? index + 1 : firstIndex(events, (later) => later.end > covered, index + 1);
    }
  }

  #drawChain({ context, paint, width, xOf }) {
    const within = (time) => Math.min(Math.max(xOf(time), -width), 2 * width);
    const middle = (event) => event.lane.top + laneHeight / 2;
    const chain = this.chain.filter((event) => event.lane !== undefined);
    paint('accent');
    for (const [index, event] of chain.entries()) {
      const x = within(event.start);
      context.lineWidth = index === 0 ? 2 : 1;
      context.strokeRect(x - 0.5, event.lane.top + 3.5, Math.max(within(event.end) - x, 2) + 1, laneHeight - 6);
      const cause = chain[index + 1];
      if (cause === undefined) break;
      const from = within(cause.isOnPool ? cause.end : Math.min(Math.max(event.queued ?? 0, cause.start), cause.end));
      const [y, bend] = [middle(event), Math.min(Math.max((x - from) / 2, 20), 80)];
      context.lineWidth = 1.25;
      context.stroke(
        new Path2D(`M${from} ${middle(cause)} C${from + bend} ${middle(cause)} ${x - bend} ${y} ${x - 5} ${y}`),
      );
      context.fill(new Path2D(`M${x} ${y} l-7 -4 v8 z`));
    }
  }

  /** For each pixel, the share of its time that went to callbacks. */
  #loadByPixel(scale) {
    if (this.#load.length === this.plotWidth) return this.#load;
    this.#load = new Float64Array(this.plotWidth);
    for (const { start, end, row } of this.trace.callbacks) {
      const [left, right] = [(start - this.trace.start) * scale, (end - this.trace.start) * scale];
      for (let x = Math.floor(left); x < right && row === 0; x++)
        this.#load[x] += Math.min(right, x + 1) - Math.max(left, x);
    }
    return this.#load;
  }

  #drawOverview() {
    const { context, paint, height } = beginDrawing(this.overview);
    const scale = this.plotWidth / (this.trace.end - this.trace.start);
    paint('faint');
    context.fillText('loop busy', 16, height / 2);
    paint('timer');
    for (const [x, share] of this.#loadByPixel(scale).entries()) {
      if (share > 0) context.fillRect(gutter + x, height, 1, -Math.max(share * (height - 6), 3));
    }
    const box = [
      gutter + (this.from - this.trace.start) * scale,
      1,
      Math.max((this.to - this.from) * scale, 1),
      height - 2,
    ];
    paint('accent');
    context.strokeRect(...box);
    context.globalAlpha = 0.06;
    context.fillRect(...box);
  }
}

function labelOf(event) {
  if (event.type === 'output') return event.text.trim();
  const parts = [event.isOnPool && event.place ? '' : event.title, event.place, formatDuration(event.duration)];
  return parts.filter(Boolean).join(' · ');
}

function fitted(context, text, room) {
  const overflows = (shown) => context.measureText(shown).width > room;
  if (!overflows(text)) return text;
  const tooLong = firstIndex([...Array(text.length).keys()], (length) => overflows(`${text.slice(0, length)}…`));
  return `${text.slice(0, tooLong - 1)}…`;
}
