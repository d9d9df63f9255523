// A net.Socket over any Duplex, which gives that stream the handle that C++ layers need.
import { codedError } from '../../engine/errors.ts';
import { FastBuffer, isByteArray } from '../buffer/fast_buffer.ts';
import { EPIPE, Kind } from '../net/descriptor.ts';
import { Socket } from '../net/socket.ts';
import { StreamHandle } from '../net/stream_handle.ts';
import type { Duplex } from '../stream/duplex.ts';
import * as native from './relay_binding.js';

/** In the order of Relay::Demand. */
const Demand = { write: 0, shutDown: 1, resume: 2, close: 3 } as const;

class RelayHandle extends StreamHandle {
  readonly #duplex: Duplex;

  constructor(duplex: Duplex, onClose: () => void) {
    super(
      native.newRelay((demand) => (demand === Demand.close ? onClose() : this.#obey(demand))),
      -1,
      Kind.unknown,
    );
    this.#duplex = duplex;
  }

  #obey(demand: number): void {
    if (demand === Demand.write) this.#send();
    else if (demand === Demand.resume) this.#duplex.resume();
    else this.#duplex.end(() => native.wasShutDown(this.stream));
  }

  #send(): void {
    const chunk = new FastBuffer(native.takeOutput(this.stream));
    if (chunk.length === 0) return;
    const duplex = this.#duplex;
    if (duplex.writableEnded || duplex.destroyed) native.written(this.stream, EPIPE);
    else duplex.write(chunk, (error) => native.written(this.stream, error ? EPIPE : 0));
  }

  protected override release(): void {
    super.release();
    this.#send();
    this.#duplex.destroy();
  }
}

export class DuplexSocket extends Socket {
  declare readonly stream: Duplex;

  constructor(duplex: Duplex) {
    duplex.pause();
    const handle = new RelayHandle(duplex, () => this.destroy());
    super({ handle, allowHalfOpen: duplex.allowHalfOpen });
    this.stream = duplex;
    const relay = handle.stream;
    const onData = (chunk: unknown): void => {
      if (isByteArray(chunk) && !duplex.readableObjectMode) {
        if (!native.receive(relay, chunk)) duplex.pause();
        return;
      }
      duplex.pause().off('data', onData);
      this.destroy(codedError(Error, 'ERR_STREAM_WRAP', 'Stream has StringDecoder set or is in objectMode'));
    };
    duplex.on('error', (error: Error) => this.destroy(error));
    duplex.once('end', () => native.receiveEnd(relay));
    duplex.once('close', () => native.receiveClose(relay));
    if (duplex.destroyed) native.receiveClose(relay);
    duplex.on('data', onData).resume();
  }
}
