// The requests and replies between the primary and a worker, which travel as internal messages.
import { nextTick } from '../../engine/ticks.ts';
import type { Messenger } from '../child_process/ipc_channel.ts';
import type { DatagramEndpoint } from '../dgram/datagram_handle.ts';
import { EPIPE } from '../net/descriptor.ts';
import type { AddressInfo, Handle } from '../net/handle.ts';
import type { Endpoint } from '../net/listener_handle.ts';

/** What a worker wants to listen on. `type` marks a datagram socket. */
export interface Query extends Endpoint, Partial<Pick<DatagramEndpoint, 'type' | 'reuseAddr'>> {
  readableAll?: boolean | undefined;
  writableAll?: boolean | undefined;
}

export interface Note {
  act?: 'online' | 'queryServer' | 'listening' | 'close' | 'exitedAfterDisconnect' | 'newconn' | 'disconnect';
  /** Names one listening socket of the primary's. */
  key?: string;
  query?: Query;
  status?: number;
  name?: Partial<AddressInfo> | undefined;
  accepted?: boolean;
  /** What the servers on one socket share, such as TLS ticket keys. A reply repeats it. */
  data?: unknown;
  /** A reply is wanted, and `ack` will repeat this number. */
  seq?: number;
  ack?: number | undefined;
}

type OnNote = (note: Note, handle: Handle | undefined) => void;

export class Link {
  readonly #peer: Messenger;
  readonly #awaited = new Map<number, OnNote>();
  #lastSeq = 0;
  #isGone = false;

  constructor(peer: Messenger, onRequest: OnNote) {
    this.#peer = peer;
    peer.on('internalMessage', (note: Note & { cmd: string }, handle: Handle | undefined) => {
      if (note.cmd !== 'NODE_CLUSTER') return;
      if (note.ack === undefined) return onRequest(note, handle);
      const onReply = this.#awaited.get(note.ack);
      this.#awaited.delete(note.ack);
      onReply?.(note, handle);
    });
    peer.once('disconnect', () => {
      this.#isGone = true;
      for (const onReply of this.#awaited.values()) onReply({ status: EPIPE }, undefined);
    });
  }

  tell(note: Note, handle?: Handle): void {
    if (this.#peer.connected) this.#peer.send({ cmd: 'NODE_CLUSTER', ...note }, handle, { swallowErrors: true });
  }

  /** If the peer goes before it replies, the reply is a bare error status. */
  ask(note: Note, onReply: OnNote, handle?: Handle): void {
    if (this.#isGone) return nextTick(onReply, { status: EPIPE }, undefined);
    this.#awaited.set(++this.#lastSeq, onReply);
    this.tell({ ...note, seq: this.#lastSeq }, handle);
  }

  reply(request: Note, note: Note = {}, handle?: Handle): void {
    this.tell({ ...note, ack: request.seq, data: request.data }, handle);
  }
}
