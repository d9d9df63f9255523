// Names the key behind the characters that a terminal sends, for xterm, rxvt, PuTTY and the Linux console.

export interface Key {
  sequence?: string;
  name?: string | undefined;
  ctrl?: boolean;
  meta?: boolean;
  shift?: boolean;
  code?: string;
}

export const ESC = '\x1b';

/** For each key, the codes that it sends alone, with shift and with control. */
const codesOfKey: Record<string, [plain: string, shift?: string, ctrl?: string]> = {
  f1: ['[P OP [11~ [[A'],
  f2: ['[Q OQ [12~ [[B'],
  f3: ['[R OR [13~ [[C'],
  f4: ['[S OS [14~ [[D'],
  f5: ['[15~ [[E'],
  f6: ['[17~'],
  f7: ['[18~'],
  f8: ['[19~'],
  f9: ['[20~'],
  f10: ['[21~'],
  f11: ['[23~'],
  f12: ['[24~'],
  'paste-start': ['[200~'],
  'paste-end': ['[201~'],
  up: ['[A OA', '[a', 'Oa'],
  down: ['[B OB', '[b', 'Ob'],
  right: ['[C OC', '[c', 'Oc'],
  left: ['[D OD', '[d', 'Od'],
  clear: ['[E OE', '[e', 'Oe'],
  home: ['[H OH [1~ [7~', '[7$', '[7^'],
  end: ['[F OF [4~ [8~', '[8$', '[8^'],
  insert: ['[2~', '[2$', '[2^'],
  delete: ['[3~', '[3$', '[3^'],
  pageup: ['[5~ [[5~', '[5$', '[5^'],
  pagedown: ['[6~ [[6~', '[6$', '[6^'],
  tab: ['', '[Z'],
};

const keyOfCode = new Map<string, Key>();
for (const [name, [plain, shift, ctrl]] of Object.entries(codesOfKey)) {
  for (const code of plain.split(' ')) keyOfCode.set(code, { name });
  if (shift) keyOfCode.set(shift, { name, shift: true });
  if (ctrl) keyOfCode.set(ctrl, { name, ctrl: true });
}

const namedCharacters = new Map([
  ['\r', 'return'],
  ['\n', 'enter'],
  ['\t', 'tab'],
  ['\b', 'backspace'],
  ['\x7f', 'backspace'],
  [ESC, 'escape'],
  [' ', 'space'],
]);

/** What follows up to two ESC characters, or null if there are none. */
function afterEscapes(sequence: string): string | null {
  if (sequence[0] !== ESC) return null;
  return sequence.slice(sequence[1] === ESC ? 2 : 1);
}

export function isIncomplete(sequence: string): boolean {
  const body = afterEscapes(sequence);
  return body !== null && /^(?:O\d?|\[\[?\d{0,3}(?:;\d?)?)?$/.test(body);
}

/** Takes the modifier parameter out of a control sequence: 1, plus 1 for shift, 2 for alt, 4 for control, 8 for meta. */
function splitModifier(body: string): [code: string, modifier: string | undefined] {
  const numbered = /^(\[\[?\d\d?)(?:;(\d))?([~^$])$/.exec(body);
  const match = numbered ?? /^(O)(\d)?(.*)$/s.exec(body) ?? /^(\[\[?)(?:(?:\d;)?(\d))?([A-Za-z])$/.exec(body);
  return match ? [`${match[1]}${match[3]}`, match[2]] : [body, undefined];
}

export function keyOf(sequence: string): Key {
  const key: Key = { sequence, name: undefined, ctrl: false, meta: false, shift: false };
  const body = afterEscapes(sequence);
  if (body !== null && (body[0] === 'O' || body[0] === '[')) {
    const [code, modifier = '1'] = splitModifier(body);
    const bits = Number(modifier) - 1;
    const modifiers = { ctrl: (bits & 4) !== 0, meta: (bits & 10) !== 0, shift: (bits & 1) !== 0 };
    return Object.assign(key, modifiers, { code }, keyOfCode.get(code) ?? { name: 'undefined' });
  }
  const character = body ?? sequence;
  key.meta = body !== null;
  key.name = character === '' ? 'escape' : namedCharacters.get(character);
  if (key.name !== undefined) return key;
  if (!key.meta && character <= '\x1a') {
    key.name = String.fromCharCode(character.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (/^[0-9A-Za-z]$/.test(character)) {
    key.name = character.toLowerCase();
    key.shift = key.name !== character;
  }
  return key;
}
