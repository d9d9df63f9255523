// JSON that has escapes in its keys, which V8 may misread (see json_parse.ts). V8 stops guessing an object's keys at the
// first one that is repeated. So each key in danger gets a pair of decoys before it, which are then taken out.
type Holder = Record<string, unknown>;
type Reviver = (this: Holder, key: string, value: unknown, context: unknown) => unknown;

const decoy = `decoy ${Math.random()}`;
const decoys = `"${decoy}":0,`.repeat(2);

/** With a list, because JSON can nest deeper than the stack. */
function objectsIn(root: unknown): Holder[] {
  const objects: Holder[] = [];
  const pending = [root];
  while (pending.length > 0) {
    const container = pending.pop() as Holder;
    const isArray = Array.isArray(container);
    if (!isArray) objects.push(container);
    for (const item of isArray ? container : Object.values(container)) {
      if (typeof item === 'object' && item !== null) pending.push(item);
    }
  }
  return objects;
}

/** A key that was misread is a piece of the source, with the backslash of its escape. */
const isSuspect = (object: Holder) => Object.keys(object).some((key) => key.includes('\\'));

function withDecoys(text: string, escapes: number[]): string {
  const starts = escapes.map((offset) => text.lastIndexOf('"', offset));
  return [0, ...starts].map((start, i) => text.slice(start, starts[i])).join(decoys);
}

/** `draft` is V8's reading of the text, with no reviver. `escapes` has an offset inside each key in danger. */
export function finishParse(
  parse: (text: string, reviver?: Reviver) => unknown,
  text: string,
  reviver: unknown,
  draft: unknown,
  escapes: number[],
): unknown {
  if (typeof reviver === 'function') {
    return parse(withDecoys(text, escapes), function (key, value, context) {
      Reflect.deleteProperty(this, decoy);
      return key === decoy ? undefined : Reflect.apply(reviver, this, [key, value, context]);
    });
  }
  if (!objectsIn(draft).some(isSuspect)) return draft;
  const value = parse(withDecoys(text, escapes));
  for (const object of objectsIn(value)) delete object[decoy];
  return value;
}
