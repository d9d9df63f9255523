// One message on its way through a digest. Most are a single short string, so the latest such string is held back,
// to cross into C++ with the call that finishes, and a context is taken only when something must be put in it.
import { type Buffer, FastBuffer } from '../buffer/buffer.ts';
import { LATIN1 } from '../buffer/encodings.ts';
import { toBuffer } from './bytes.ts';
import {
  type DigestHandle,
  digestCopy,
  digestFinish,
  digestFinishAsText,
  digestUpdate,
  shortDigestAsText,
} from './digest_binding.js';
import type { DigestAlgorithm } from './digests.ts';
import { alreadyFinalized } from './errors.ts';
import type { Data } from './handles.ts';

const MAX_HELD_LENGTH = 1024;

// V8 keeps a Buffer up to this size in its heap, which costs far less than taking over memory from C++.
const MAX_ON_HEAP = 64;

function fromLatin1(text: string): Buffer {
  const bytes = new FastBuffer(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export class Hashing {
  declare readonly algorithm: DigestAlgorithm;
  declare isOpen: boolean;
  declare private readonly size: number;
  declare private handle: DigestHandle | undefined;
  declare private held: string;

  constructor(algorithm: DigestAlgorithm, size: number, handle?: DigestHandle) {
    this.algorithm = algorithm;
    this.isOpen = true;
    this.size = size;
    this.handle = handle;
    this.held = '';
  }

  private context(): DigestHandle {
    this.handle ??= this.algorithm.take();
    return this.handle;
  }

  add(chunk: Data): this {
    if (!this.isOpen) throw alreadyFinalized();
    if (this.held !== '') digestUpdate(this.context(), this.held);
    const isHeld = typeof chunk === 'string' && chunk.length <= MAX_HELD_LENGTH;
    this.held = isHeld ? chunk : '';
    if (!isHeld) digestUpdate(this.context(), chunk);
    return this;
  }

  copy(size: number): Hashing {
    if (!this.isOpen) throw alreadyFinalized();
    return new Hashing(this.algorithm, size, this.handle && digestCopy(this.handle)).add(this.held);
  }

  /** `encoding` is an encodingId, or undefined for a Buffer. */
  finish(encoding?: number): Buffer | string {
    if (encoding === undefined && this.size <= MAX_ON_HEAP) return fromLatin1(this.finish(LATIN1) as string);
    if (!this.isOpen) throw alreadyFinalized();
    const { algorithm, held, size } = this;
    this.isOpen = false;
    this.held = '';
    if (this.handle === undefined && algorithm.shortKind >= 0 && encoding !== undefined) {
      return shortDigestAsText(held, algorithm.shortKind * 16 + encoding);
    }
    const handle = this.context();
    this.handle = undefined;
    const digest =
      encoding === undefined
        ? toBuffer(digestFinish(handle, held, size))
        : digestFinishAsText(handle, held, size, encoding);
    algorithm.giveBack(handle);
    return digest;
  }
}
