// Punycode, from RFC 3492, for the deprecated module. URLs use ICU instead, which also maps and checks names.
import { warnDeprecated } from '../../engine/warnings.ts';
import { calledFromPackage } from '../url/calling_package.ts';

if (!calledFromPackage()) {
  warnDeprecated('DEP0040', 'The `punycode` module is deprecated. Please use a userland alternative instead.');
}

const base = 36;
const firstNonBasic = 0x80;
const initialBias = 72;
const maxInteger = 0x7fffffff;
const digits = 'abcdefghijklmnopqrstuvwxyz0123456789';

function checkOverflow(value: number): number {
  if (value > maxInteger) throw new RangeError('Overflow: input needs wider integers to process');
  return value;
}

/** The digit at this place (from 1) ends a number if it is below the result. */
const threshold = (place: number, bias: number): number => Math.min(Math.max(place * base - bias, 1), 26);

/** Section 6.1. */
function nextBias(delta: number, length: number, isFirst: boolean): number {
  let scaled = Math.floor(delta / (isFirst ? 700 : 2));
  scaled += Math.floor(scaled / length);
  let bias = 0;
  for (; scaled > 455; bias += base) scaled = Math.floor(scaled / (base - 1));
  return bias + Math.floor((base * scaled) / (scaled + 38));
}

const toCodePoints = (text: string): number[] => Array.from(text, (char) => char.codePointAt(0) as number);
const fromCodePoints = (points: number[]): string => points.map((point) => String.fromCodePoint(point)).join('');

function encodeNumber(value: number, bias: number): string {
  let text = '';
  for (let place = 1, rest = value; ; place++) {
    const limit = threshold(place, bias);
    if (rest < limit) return text + digits[rest];
    text += digits[limit + ((rest - limit) % (base - limit))];
    rest = Math.floor((rest - limit) / (base - limit));
  }
}

function encode(input: string): string {
  const points = toCodePoints(input);
  const basic = points.filter((point) => point < firstNonBasic);
  let text = basic.length > 0 ? `${fromCodePoints(basic)}-` : '';
  let placed = basic.length;
  let bias = initialBias;
  let delta = 0;
  let reached = firstNonBasic;
  for (const wanted of new Set(points.filter((point) => point >= firstNonBasic).sort((a, b) => a - b))) {
    delta += (wanted - reached) * (placed + 1);
    for (const point of points) {
      if (point < wanted) delta++;
      if (point !== wanted) continue;
      text += encodeNumber(checkOverflow(delta), bias);
      bias = nextBias(delta, placed + 1, placed === basic.length);
      delta = 0;
      placed++;
    }
    delta++;
    reached = wanted + 1;
  }
  return text;
}

function decode(input: string): string {
  const basicLength = Math.max(input.lastIndexOf('-'), 0);
  const points = toCodePoints(input.slice(0, basicLength));
  if (points.some((point) => point >= firstNonBasic)) {
    throw new RangeError('Illegal input >= 0x80 (not a basic code point)');
  }
  let bias = initialBias;
  let point = firstNonBasic;
  let position = 0;
  for (let at = basicLength > 0 ? basicLength + 1 : 0; at < input.length; ) {
    let delta = 0;
    for (let place = 1, weight = 1; ; place++) {
      const digit = input.charCodeAt(at) < firstNonBasic ? digits.indexOf(input.charAt(at++).toLowerCase()) : -1;
      if (digit < 0) throw new RangeError('Invalid input');
      delta = checkOverflow(delta + digit * weight);
      if (digit < threshold(place, bias)) break;
      weight = checkOverflow(weight * (base - threshold(place, bias)));
    }
    const length = points.length + 1;
    bias = nextBias(delta, length, position === 0);
    point = checkOverflow(point + Math.floor((position + delta) / length));
    position = (position + delta) % length;
    points.splice(position++, 0, point);
  }
  return fromCodePoints(points);
}

/** The local part of an email address is left alone. */
function mapLabels(domain: string, convert: (label: string) => string): string {
  const start = domain.indexOf('@') + 1;
  const labels = domain.slice(start).split(/[.\u3002\uff0e\uff61]/);
  return domain.slice(0, start) + labels.map(convert).join('.');
}

function toASCII(domain: string): string {
  return mapLabels(domain, (label) => (/\P{ASCII}/u.test(label) ? `xn--${encode(label)}` : label));
}

function toUnicode(domain: string): string {
  return mapLabels(domain, (label) => (label.startsWith('xn--') ? decode(label.slice(4).toLowerCase()) : label));
}

export default {
  version: '2.1.0',
  ucs2: { decode: toCodePoints, encode: fromCodePoints },
  decode,
  encode,
  toASCII,
  toUnicode,
};
