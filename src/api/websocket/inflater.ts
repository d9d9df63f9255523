// Expands the messages of permessage-deflate (RFC 7692). It works in place, which keeps messages in order with no
// queue: inflating is about as quick as whatever the program does with the result.
import { allocatePooled } from '../buffer/allocation.ts';
import { joined } from '../fetch/incoming_body.ts';
import { constants } from '../zlib/constants.ts';
import { planFor } from '../zlib/options.ts';
import { closeCoder, openCoder, resetCoder, step } from '../zlib/zlib_binding.js';

// The end of an empty stored block, which the sender leaves off.
const flushMarker = new Uint8Array([0, 0, 255, 255]);
const leastRoom = 1024;
const mostRoom = 4 * 1024 * 1024;

export class Inflater {
  readonly #coder = openCoder(planFor(constants.INFLATERAW, undefined));

  /** Gives undefined past the limit, and throws for damaged data. */
  inflate(message: Uint8Array, limit: number): Uint8Array | undefined {
    const pieces: Uint8Array[] = [];
    let size = 0;
    let input = joined([message, flushMarker], message.length + flushMarker.length);
    for (let isFull = true; isFull; ) {
      const room = allocatePooled(Math.min(leastRoom + size + input.length * 4, mostRoom));
      const [read, written, error] = step(this.#coder, input, room, constants.Z_SYNC_FLUSH);
      if (error) throw error;
      size += written;
      if (size > limit) return undefined;
      pieces.push(room.subarray(0, written));
      input = input.subarray(read);
      isFull = written === room.length;
    }
    // The sender ended with a final block, so its next message starts afresh.
    if (input.length > 0) resetCoder(this.#coder);
    return joined(pieces, size);
  }

  close(): void {
    closeCoder(this.#coder);
  }
}
