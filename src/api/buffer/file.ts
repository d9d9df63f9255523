// File: a Blob with a name and a date.
import { invalidThis, missingArgs } from '../../engine/errors.ts';
import { cloneMethod, inspectCustom } from '../../engine/symbols.ts';
import { defineInterface, showFields } from '../events/web_interface.ts';
import type { Description } from '../v8/clone_protocol.ts';
import { Blob, type BlobOptions, reviveBlob } from './blob.ts';

export class File extends Blob {
  #name: string;
  #lastModified: number;

  constructor(bits: Iterable<unknown>, name: string, options: (BlobOptions & { lastModified?: number }) | null = null) {
    if (arguments.length < 2) throw missingArgs('fileBits', 'fileName');
    super(bits, options);
    const lastModified = options?.lastModified;
    this.#lastModified = lastModified === undefined ? Date.now() : +lastModified || 0;
    this.#name = `${name}`.toWellFormed();
  }

  static #checked(file: unknown): File {
    if (typeof file !== 'object' || file === null || !(#name in file)) throw invalidThis('File');
    return file;
  }

  get name(): string {
    return File.#checked(this).#name;
  }

  get lastModified(): number {
    return File.#checked(this).#lastModified;
  }

  override [cloneMethod](): Description {
    return ['File', [super[cloneMethod]()[1], this.#name, this.#lastModified]];
  }

  override [inspectCustom](depth: number, options: object): unknown {
    if (depth < 0) return '[File]';
    const { size, type, name, lastModified } = this;
    return showFields(File.prototype, { size, type, name, lastModified }, depth, options);
  }
}
defineInterface(File);

export function reviveFile([contents, name, lastModified]: [never, string, number]): File {
  const blob = reviveBlob(contents);
  return new File([blob], name, { type: blob.type, lastModified });
}
