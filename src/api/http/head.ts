// The head of a message that has arrived, or its trailers. It is one string, already checked by the parser, and is cut
// into names and values only when someone asks. Names are remembered, so a familiar one costs no new string.

/** As Head::Flag in head_scanner.h. */
export const HeadFlag = {
  hasLength: 1,
  hasCoding: 2,
  asksToClose: 8,
  asksToStay: 16,
  hasHost: 128,
  hasExpectation: 256,
  irregularLines: 512,
  keepsAlive: 1024,
  upgrades: 2048,
} as const;

interface KnownName {
  raw: string;
  lower: string;
}

const knownNames: (KnownName | undefined)[] = new Array(256).fill(undefined);
const longestKnownName = 40;

/** A property key is interned, and no longer a slice that keeps its whole head alive. */
const interned = (text: string): string => Object.keys({ [text]: 0 })[0] as string;

function nameAt(text: string, start: number, end: number): KnownName {
  const length = end - start;
  const mixed = text.charCodeAt(start) * 5 + text.charCodeAt(start + (length >> 1)) * 11 + text.charCodeAt(end - 1) * 3;
  const slot = (mixed + length * 31) & 255;
  const known = knownNames[slot];
  if (known !== undefined && known.raw.length === length && text.startsWith(known.raw, start)) return known;
  const raw = text.slice(start, end);
  if (known !== undefined || length > longestKnownName) return { raw, lower: raw.toLowerCase() };
  knownNames[slot] = { raw: interned(raw), lower: interned(raw.toLowerCase()) };
  return knownNames[slot];
}

const isBlank = (code: number): boolean => code === 32 || code === 9;

export class Head {
  declare readonly text: string;
  declare readonly fieldsStart: number;
  declare readonly flags: number;
  /** Of a request. */
  method = '';
  /** Of a response. */
  status = 0;
  /** A request's target, or a response's reason. */
  subject = '';
  major = 1;
  minor = 1;
  fieldCount = 0;
  /** False when the message ends with its head. */
  hasBody = false;

  constructor(text: string, fieldsStart: number, flags: number) {
    const isRegular = (flags & HeadFlag.irregularLines) === 0;
    this.text = isRegular ? text : regularLines(text.slice(fieldsStart));
    this.fieldsStart = isRegular ? fieldsStart : 0;
    this.flags = flags;
  }

  /** Whether the connection may carry another message. */
  get keepsAlive(): boolean {
    return (this.flags & HeadFlag.keepsAlive) !== 0;
  }

  /** The same, leaving aside how the body would end: for the answer to a HEAD request. */
  get wantsToStay(): boolean {
    if (this.major > 0 && this.minor > 0) return (this.flags & HeadFlag.asksToClose) === 0;
    return (this.flags & HeadFlag.asksToStay) !== 0;
  }

  /** A CONNECT request, an offer to upgrade, or a 101 that accepts one. */
  get upgrades(): boolean {
    return (this.flags & HeadFlag.upgrades) !== 0;
  }

  /** Visits at most `limit` fields, in order. */
  forEachField<T>(
    target: T,
    visit: (target: T, lowerName: string, value: string, name: string) => void,
    limit = 2 ** 29,
  ): T {
    const { text } = this;
    const blankLine = text.length - 2;
    for (let start = this.fieldsStart, count = 0; start < blankLine && count < limit; count++) {
      const colon = text.indexOf(':', start);
      const lineEnd = text.indexOf('\r', colon);
      let from = colon + 1;
      let to = lineEnd;
      while (isBlank(text.charCodeAt(from))) from++;
      while (to > from && isBlank(text.charCodeAt(to - 1))) to--;
      const name = nameAt(text, start, colon);
      visit(target, name.lower, text.slice(from, to), name.raw);
      start = lineEnd + 2;
    }
    return target;
  }

  /** Names and values in turn, as they were sent. */
  rawFields(limit?: number): string[] {
    return this.forEachField<string[]>([], addRawField, limit);
  }
}

function addRawField(list: string[], _lowerName: string, value: string, name: string): void {
  list.push(name, value);
}

function regularLines(text: string): string {
  return text.replace(/\r\n?|\n/g, '\r\n').replace(/\r\n(?=[ \t])/g, '');
}
