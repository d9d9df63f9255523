// Two duplex streams joined back to back: what is written to one is read from the other.
import { nextTick } from '../../engine/ticks.ts';
import { type Done, Duplex, type DuplexOptions } from './duplex.ts';

class DuplexSide extends Duplex {
  #peer: DuplexSide = this;
  /** The callback of the peer's write, held until this side is read. */
  #onRead: Done | null = null;

  static pair(options: DuplexOptions | undefined): [Duplex, Duplex] {
    const [left, right] = [new DuplexSide(options), new DuplexSide(options)];
    left.#peer = right;
    right.#peer = left;
    return [left, right];
  }

  override _read(): void {
    const done = this.#onRead;
    this.#onRead = null;
    done?.();
  }

  override _write(chunk: unknown, _encoding: string, done: Done): void {
    if (!this.writableObjectMode && (chunk as Uint8Array).length === 0) {
      nextTick(done);
      return;
    }
    this.#peer.#onRead = done;
    this.#peer.push(chunk);
  }

  override _final(done: Done): void {
    this.#peer.on('end', done);
    this.#peer.push(null);
  }

  /** The peer learns that nothing more will come, but not the error, which it may have no listener for. */
  override _destroy(error: Error | null, done: Done): void {
    const peer = this.#peer;
    nextTick(() => {
      if (peer.destroyed) return;
      if (error) peer.destroy();
      else peer.push(null);
    });
    done(error);
  }
}

export function duplexPair(options?: DuplexOptions): [Duplex, Duplex] {
  return DuplexSide.pair(options);
}
