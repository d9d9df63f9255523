// module.SourceMap: a version 3 source map (ECMA-426), decoded into one sorted list for binary search.
import { validateObject } from '../../engine/validate.ts';

export interface Payload {
  mappings?: string;
  sources?: string[];
  sourcesContent?: (string | null)[];
  sourceRoot?: string;
  names?: string[];
  sections?: { offset: { line: number; column: number }; map: Payload }[];
}

export interface Entry {
  generatedLine: number;
  generatedColumn: number;
  originalSource: string | undefined;
  originalLine: number | undefined;
  originalColumn: number | undefined;
  name: string | undefined;
}

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/** Each number is in base 32, low digit first, with a continuation bit on each digit and the sign in the lowest bit. */
function decodeSegment(segment: string): number[] {
  const numbers: number[] = [];
  let value = 0;
  let scale = 1;
  for (const character of segment) {
    const digit = BASE64.indexOf(character);
    if (digit === -1) break;
    value += (digit & 31) * scale;
    scale *= 32;
    if (digit & 32) continue;
    const magnitude = Math.floor(value / 2);
    numbers.push(value % 2 === 0 ? magnitude : -magnitude || -(2 ** 31));
    value = 0;
    scale = 1;
  }
  return numbers;
}

function decode(map: Payload, firstLine: number, firstColumn: number, entries: Entry[]): void {
  for (const { offset, map: part } of map.sections ?? []) decode(part, firstLine + offset.line, offset.column, entries);
  // All but the generated column run on from line to line.
  let source = 0;
  let line = 0;
  let column = 0;
  let name = 0;
  for (const [index, segments] of (map.mappings ?? '').split(';').entries()) {
    let generatedColumn = index === 0 ? firstColumn : 0;
    for (const segment of segments.split(',')) {
      const [columnStep, sourceStep, lineStep = 0, originalColumnStep = 0, nameStep] = decodeSegment(segment);
      if (columnStep === undefined) continue;
      generatedColumn += columnStep;
      source += sourceStep ?? 0;
      line += lineStep;
      column += originalColumnStep;
      name += nameStep ?? 0;
      const isMapped = sourceStep !== undefined;
      entries.push({
        generatedLine: firstLine + index,
        generatedColumn,
        originalSource: isMapped ? map.sources?.[source] : undefined,
        originalLine: isMapped ? line : undefined,
        originalColumn: isMapped ? column : undefined,
        name: nameStep === undefined ? undefined : map.names?.[name],
      });
    }
  }
}

function copyOf(payload: Payload): Payload {
  return Object.fromEntries(
    Object.entries(payload).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]),
  );
}

export class SourceMap {
  readonly #payload: Payload;
  readonly #lineLengths: number[] | undefined;
  #entries: Entry[] | undefined;

  constructor(payload: Payload, { lineLengths }: { lineLengths?: number[] } = {}) {
    validateObject(payload, 'payload');
    this.#payload = copyOf(payload);
    this.#lineLengths = Array.isArray(lineLengths) && lineLengths.length > 0 ? [...lineLengths] : undefined;
  }

  get payload(): Payload {
    return copyOf(this.#payload);
  }

  get lineLengths(): number[] | undefined {
    return this.#lineLengths?.slice();
  }

  #sortedEntries(): Entry[] {
    if (this.#entries === undefined) {
      const entries: Entry[] = [];
      decode(this.#payload, 0, 0, entries);
      this.#entries = entries.sort(
        (a, b) => a.generatedLine - b.generatedLine || a.generatedColumn - b.generatedColumn,
      );
    }
    return this.#entries;
  }

  /** The last mapping at or before a position, counted from zero. */
  findEntry(lineOffset: number, columnOffset: number): Partial<Entry> {
    const entries = this.#sortedEntries();
    let low = 0;
    for (let high = entries.length; low < high; ) {
      const middle = (low + high) >>> 1;
      const { generatedLine, generatedColumn } = entries[middle] as Entry;
      if ((generatedLine - lineOffset || generatedColumn - columnOffset) <= 0) low = middle + 1;
      else high = middle;
    }
    return { ...entries[low - 1] };
  }

  /** Positions are counted from one, as in a stack trace. */
  findOrigin(lineNumber: number, columnNumber: number): object {
    const entry = this.findEntry(lineNumber - 1, columnNumber - 1) as Entry;
    if (entry.originalSource === undefined || entry.originalLine === undefined || entry.originalColumn === undefined)
      return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: entry.originalLine + lineNumber - entry.generatedLine,
      columnNumber: entry.originalColumn + columnNumber - entry.generatedColumn,
    };
  }
}
