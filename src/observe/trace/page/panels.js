// The three panels under the timeline.
import { byId, element, swatch } from './elements.js';
import { formatDuration } from './model.js';

const shownOfQueue = 5;
const queueNames = {
  tick: 'ticks',
  microtask: 'microtasks',
  timer: 'timers',
  job: 'pool',
  'I/O': 'awaiting I/O',
  immediate: 'immediates',
  close: 'closing',
};

const faint = (text) => element('div', 'faint', text);

function eventRow(event, select, note = formatDuration(event.duration)) {
  const place = Object.assign(element('span', 'place', event.place), { title: event.site.text });
  const row = element('button', 'row', swatch(event.color), event.title, place, note);
  row.addEventListener('click', () => select(event));
  return row;
}

function sourceOf({ lines, firstLine, line }) {
  const width = `${firstLine + lines.length}`.length;
  const numbered = lines.map((text, index) => {
    const number = element('span', 'faint', `${`${firstLine + index}`.padStart(width)}  `);
    return element('div', firstLine + index === line ? 'current' : '', number, text);
  });
  return element('pre', '', ...numbered);
}

function factsOf(event) {
  const facts = [`at ${formatDuration(event.start)}`];
  if (event.phase !== undefined && !event.isOnPool) facts.push(`turn ${event.turn}, ${event.phase} phase`);
  if (event.isOnPool) facts.push(`thread ${event.row}`);
  if (event.queued !== undefined) facts.push(`waited ${formatDuration(event.start - event.queued)}`);
  if (event.type === 'cancelled') facts.push('cancelled');
  return facts.join(' · ');
}

export function showSelection(trace, [event, ...causes], select) {
  const duration = event.duration > 0 ? ` · ${formatDuration(event.duration)}` : '';
  const parts = [element('div', 'heading', swatch(event.color), event.title, duration), faint(factsOf(event))];
  if (event.site.text !== '') parts.push(element('h3', '', 'Scheduled'), event.site.text);
  if (event.site.lines.length > 0) parts.push(sourceOf(event.site));
  if (causes.length > 0) parts.push(element('h3', '', 'Caused by'), ...causes.map((cause) => eventRow(cause, select)));
  const output = event.type === 'output' ? [event] : trace.outputOf(event).slice(0, 100);
  const printed = element('div', '', output.map(({ text }) => text).join(''));
  if (output.length > 0) parts.push(element('h3', '', 'Printed'), element('pre', '', printed));
  byId('selection').replaceChildren(...parts);
}

/** As they stood when the event ended, which shows both what it queued and what runs next. */
export function showQueues(trace, event, select) {
  const waiting = trace.waitingAt(event.end);
  const queues = Object.entries(queueNames).map(([kind, name]) => {
    const events = waiting.get(kind) ?? [];
    const rows = events.slice(0, shownOfQueue).map((each) => {
      return eventRow(
        each,
        select,
        `${each.type === 'cancelled' ? 'cancelled ' : ''}in ${formatDuration(each.start - event.end)}`,
      );
    });
    if (events.length > rows.length) rows.push(faint(`and ${(events.length - rows.length).toLocaleString('en')} more`));
    return element('div', 'queue', name, element('div', '', ...(rows.length > 0 ? rows : [faint('empty')])));
  });
  byId('queues-heading').textContent = `Queues after this ${event.isOnPool ? 'job' : event.type}`;
  byId('queues').replaceChildren(...queues);
}

export function showLongest(events, select) {
  const rows = events.map((event) => {
    const row = eventRow(event, select);
    const share = (100 * event.duration) / events[0].duration;
    row.style.backgroundImage = `linear-gradient(90deg, var(--asleep) ${share}%, transparent 0)`;
    return row;
  });
  byId('longest').replaceChildren(...rows);
}
