// Building the page. The program's text only ever becomes text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function swatch(color) {
  const made = element('span', 'swatch');
  made.style.background = `var(--${color})`;
  return made;
}

/** Clears a canvas, and returns a context that draws in CSS pixels with the page's colours. */
export function beginDrawing(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '11px system-ui, sans-serif';
  context.textBaseline = 'middle';
  const style = getComputedStyle(canvas);
  const colors = {};
  let current;
  const paint = (name) => {
    if (name === current) return;
    current = name;
    context.fillStyle = context.strokeStyle = colors[name] ??= style.getPropertyValue(`--${name}`) || name;
  };
  return { context, paint, width, height };
}
