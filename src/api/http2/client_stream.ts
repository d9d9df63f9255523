// A client's stream: a request, or a response that the server pushes. A request made before its session has
// connected stays corked until it gets an id.
import type { Done, PendingWrite } from '../stream/duplex.ts';
import { kState } from './members.ts';
import { bodyChunkSent, bodySent } from './metrics.ts';
import { Http2Stream } from './stream.ts';

export class ClientHttp2Stream extends Http2Stream {
  override _write(chunk: unknown, encoding: string, done: Done): void {
    if (this.pending && this[kState].defer(() => this._write(chunk, encoding, done))) return;
    super._write(chunk, encoding, done);
    if (bodyChunkSent.hasSubscribers) bodyChunkSent.publish({ stream: this, writev: false, data: chunk, encoding });
  }

  override _writev(writes: PendingWrite[] & { allBuffers?: boolean }, done: Done): void {
    if (this.pending && this[kState].defer(() => this._writev(writes, done))) return;
    super._writev(writes, done);
    if (!bodyChunkSent.hasSubscribers) return;
    const data = writes.allBuffers ? writes.map(({ chunk }) => chunk) : writes;
    bodyChunkSent.publish({ stream: this, writev: true, data, encoding: '' });
  }

  override _final(done: Done): void {
    const state = this[kState];
    if (this.pending && !state.sealed && state.defer(() => this._final(done))) return;
    super._final(done);
    if (bodySent.hasSubscribers && state.sentFields !== undefined) bodySent.publish({ stream: this });
  }
}
