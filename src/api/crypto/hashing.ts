// One message on its way through a digest. Most are a single short string, so the latest such string is held back,
// to cross into C++ with the call that finishes.
import type { Buffer } from '../buffer/buffer.ts';
import { toBuffer } from './bytes.ts';
import { type DigestHandle, digestCopy, digestFinish, digestFinishAsText, digestUpdate } from './digest_binding.js';
import type { DigestAlgorithm } from './digests.ts';
import { alreadyFinalized } from './errors.ts';
import type { Data } from './handles.ts';

const MAX_HELD_LENGTH = 1024;

export class Hashing {
  declare readonly algorithm: DigestAlgorithm;
  declare private readonly size: number;
  declare private handle: DigestHandle | undefined;
  declare private held: string;

  constructor(algorithm: DigestAlgorithm, size: number, handle: DigestHandle) {
    this.algorithm = algorithm;
    this.size = size;
    this.handle = handle;
    this.held = '';
  }

  get isOpen(): boolean {
    return this.handle !== undefined;
  }

  private open(): DigestHandle {
    if (this.handle === undefined) throw alreadyFinalized();
    return this.handle;
  }

  add(chunk: Data): this {
    const handle = this.open();
    if (this.held !== '') digestUpdate(handle, this.held);
    const isHeld = typeof chunk === 'string' && chunk.length <= MAX_HELD_LENGTH;
    this.held = isHeld ? chunk : '';
    if (!isHeld) digestUpdate(handle, chunk);
    return this;
  }

  copy(size: number): Hashing {
    return new Hashing(this.algorithm, size, digestCopy(this.open())).add(this.held);
  }

  /** `encoding` is an encodingId, or undefined for a Buffer. */
  finish(encoding?: number): Buffer | string {
    const handle = this.open();
    const { held, size } = this;
    this.handle = undefined;
    this.held = '';
    const digest =
      encoding === undefined ? toBuffer(digestFinish(handle, held, size)) : digestFinishAsText(handle, held, size, encoding);
    this.algorithm.giveBack(handle);
    return digest;
  }
}
