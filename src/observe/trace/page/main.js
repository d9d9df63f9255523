// Joins the parts of the page, and handles its buttons and keys.
import { byId, element, swatch } from './elements.js';
import { handleMouse } from './gestures.js';
import { firstIndex, formatDuration, Trace } from './model.js';
import { showLongest, showQueues, showSelection } from './panels.js';
import { Timeline } from './timeline.js';

const trace = new Trace(JSON.parse(byId('data').textContent));
const timeline = new Timeline(trace, byId('timeline'), byId('overview'));

function select(event) {
  if (event === undefined) return;
  timeline.chain = [event, ...trace.causesOf(event, 20)];
  timeline.reveal(event);
  timeline.redraw();
  showSelection(trace, timeline.chain, select);
  showQueues(trace, event, select);
}

function step(direction) {
  const { start } = timeline.chain[0];
  const index = firstIndex(trace.callbacks, (event) => (direction > 0 ? event.start > start : event.start >= start));
  select(trace.callbacks[direction > 0 ? index : index - 1]);
}

function zoomToSelection() {
  const { start, end } = timeline.chain[0];
  const context = Math.max(end - start, 0.05);
  timeline.show(start - context, end + context);
}

function showHeader() {
  const total = trace.end - trace.start;
  const busy = trace.callbacks.reduce((sum, event) => sum + (event.row === 0 ? event.duration : 0), 0);
  const count = (type) => trace.events.reduce((sum, event) => sum + (event.type === type), 0).toLocaleString('en');
  const figures = [
    [formatDuration(total), 'recorded'],
    [`${Math.round((100 * busy) / total)}%`, 'busy'],
    [count('turn'), 'turns'],
    [count('callback'), 'callbacks'],
    [count('job'), 'pool jobs'],
  ];
  if (trace.dropped > 0) figures.push([trace.dropped.toLocaleString('en'), 'earlier events dropped']);
  const figure = ([value, name]) => element('span', '', element('b', '', value), element('span', 'faint', ` ${name}`));
  const colors = {
    timer: 'timer',
    io: 'I/O',
    immediate: 'immediate',
    tick: 'tick',
    microtask: 'microtask',
    job: 'pool job',
  };
  document.title = byId('title').textContent = trace.title;
  byId('figures').append(...figures.map(figure));
  byId('legend').append(...Object.entries(colors).map(([color, name]) => element('span', '', swatch(color), name)));
}

const actions = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  f: zoomToSelection,
  0: () => timeline.show(trace.start, trace.end),
  w: () => timeline.zoom(0.7),
  s: () => timeline.zoom(1 / 0.7),
  a: () => timeline.pan((timeline.from - timeline.to) / 8),
  d: () => timeline.pan((timeline.to - timeline.from) / 8),
};
const buttons = { previous: 'ArrowLeft', next: 'ArrowRight', 'zoom-selection': 'f', 'zoom-all': '0' };
for (const [id, key] of Object.entries(buttons)) byId(id).addEventListener('click', actions[key]);
addEventListener('keydown', ({ key, ctrlKey, metaKey, altKey }) => ctrlKey || metaKey || altKey || actions[key]?.());
timeline.canvas.addEventListener('dblclick', zoomToSelection);
handleMouse(timeline, select);

showHeader();
showLongest(trace.longest(25), select);
select(trace.callbacks[0]);
