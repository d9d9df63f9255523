// The mouse on the two canvases.
import { byId } from './elements.js';
import { formatDuration } from './model.js';
import { gutter } from './timeline.js';

/** `moved` gets the x at which the drag began, the last x and the new one. A press that does not move is a click. */
function onDrag(canvas, moved, clicked) {
  let drag;
  canvas.addEventListener('pointerdown', ({ pointerId, offsetX }) => {
    canvas.setPointerCapture(pointerId);
    drag = { first: offsetX, last: offsetX, hasMoved: false };
  });
  canvas.addEventListener('pointermove', ({ offsetX }) => {
    if (drag === undefined || !(drag.hasMoved ||= Math.abs(offsetX - drag.first) > 3)) return;
    moved(drag.first, drag.last, offsetX);
    drag.last = offsetX;
  });
  canvas.addEventListener('pointerup', ({ offsetX, offsetY }) => {
    if (drag?.hasMoved === false) clicked(offsetX, offsetY);
    drag = undefined;
  });
  canvas.addEventListener('pointercancel', () => (drag = undefined));
}

function showTooltips(timeline) {
  const tooltip = byId('tooltip');
  timeline.canvas.addEventListener('pointermove', ({ offsetX, offsetY, clientX, clientY, buttons }) => {
    const event = buttons === 0 ? timeline.eventAt(offsetX, offsetY) : undefined;
    tooltip.hidden = event === undefined;
    timeline.canvas.style.cursor = event === undefined ? 'grab' : 'pointer';
    if (event === undefined) return;
    tooltip.textContent = event.text || `${event.title} · ${formatDuration(event.duration)}  ${event.site.text}`;
    tooltip.style.left = `${Math.max(Math.min(clientX + 12, innerWidth - tooltip.offsetWidth - 8), 0)}px`;
    tooltip.style.top = `${clientY + 16}px`;
  });
  timeline.canvas.addEventListener('pointerleave', () => (tooltip.hidden = true));
}

export function handleMouse(timeline, select) {
  const { canvas, overview, trace } = timeline;
  const inWholeRun = (x) => timeline.timeAt(x, trace.start, trace.end);
  onDrag(
    canvas,
    (_first, last, x) => timeline.pan(timeline.timeAt(last) - timeline.timeAt(x)),
    (x, y) => select(timeline.eventAt(x, y)),
  );
  onDrag(
    overview,
    (first, _last, x) => timeline.show(inWholeRun(Math.min(first, x)), inWholeRun(Math.max(first, x))),
    (x) => timeline.pan(inWholeRun(x) - (timeline.from + timeline.to) / 2),
  );
  const onWheel = (wheel) => {
    const { offsetX, deltaX, deltaY } = wheel;
    if (offsetX < gutter) return; // over the names, the wheel scrolls the lanes
    wheel.preventDefault();
    if (Math.abs(deltaX) > Math.abs(deltaY)) timeline.pan(timeline.timeAt(deltaX) - timeline.timeAt(0));
    else timeline.zoom(Math.exp(deltaY * 0.003), timeline.timeAt(offsetX));
  };
  canvas.addEventListener('wheel', onWheel, { passive: false });
  showTooltips(timeline);
}
