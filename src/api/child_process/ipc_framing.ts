// Messages as bytes, in Node's two forms: a line of JSON, or a 32-bit length and V8's serialization.
import { lazy } from '../../engine/lazy.ts';
import { Buffer } from '../buffer/buffer.ts';

const serialization = lazy(() => import('../v8/serialization.ts'));

const newline = 10;
const lengthSize = 4;

export interface Framing {
  encode(message: unknown): (string | Uint8Array)[];
  /** The messages that the chunk completes. The chunk is only lent. */
  decode(chunk: Buffer): unknown[];
  /** Part of a message has come. */
  readonly isMidMessage: boolean;
}

class JsonLines implements Framing {
  #held: Buffer[] = [];

  get isMidMessage(): boolean {
    return this.#held.length > 0;
  }

  encode(message: unknown): string[] {
    return [`${JSON.stringify(message)}\n`];
  }

  decode(chunk: Buffer): unknown[] {
    const end = chunk.lastIndexOf(newline);
    let lines: string[] = [];
    if (end >= 0) {
      const whole = this.#held.length === 0 ? chunk : Buffer.concat([...this.#held, chunk]);
      lines = whole.toString('utf8', 0, whole.length - chunk.length + end).split('\n');
      this.#held = [];
    }
    if (end + 1 < chunk.length) this.#held.push(Buffer.from(chunk.subarray(end + 1)));
    return lines.map((line) => JSON.parse(line));
  }
}

class SizedValues implements Framing {
  #held: Buffer[] = [];
  #heldSize = 0;
  /** How much must be held before another look is worth the copy. */
  #neededSize = lengthSize;

  get isMidMessage(): boolean {
    return this.#heldSize > 0;
  }

  encode(message: unknown): Uint8Array[] {
    const body = serialization().serialize(message);
    const length = Buffer.allocUnsafe(lengthSize);
    length.writeUInt32BE(body.length);
    return [length, body];
  }

  decode(chunk: Buffer): unknown[] {
    // A copy even of a whole message, because the buffers in a value are views of its bytes.
    this.#held.push(Buffer.from(chunk));
    this.#heldSize += chunk.length;
    if (this.#heldSize < this.#neededSize) return [];
    let rest = this.#held.length === 1 ? (this.#held[0] as Buffer) : Buffer.concat(this.#held);
    const bodies: Buffer[] = [];
    for (;;) {
      this.#neededSize = lengthSize + (rest.length < lengthSize ? 0 : rest.readUInt32BE(0));
      if (rest.length < this.#neededSize) break;
      bodies.push(rest.subarray(lengthSize, this.#neededSize));
      rest = rest.subarray(this.#neededSize);
    }
    this.#held = rest.length === 0 ? [] : [rest];
    this.#heldSize = rest.length;
    return bodies.map((body) => serialization().deserialize(body));
  }
}

export function framingFor(mode: string): Framing {
  return mode === 'advanced' ? new SizedValues() : new JsonLines();
}
