// Records a database's changes.
import { changes, close, isOpen, type SessionHandle } from './changes_binding.js';
import { checkInternal } from './errors.ts';
import { showMethods } from './link.ts';

export class Session {
  readonly #handle: SessionHandle;
  readonly #checkDatabase: () => void;

  constructor(key: symbol, handle: SessionHandle, checkDatabase: () => void) {
    checkInternal(key);
    this.#handle = handle;
    this.#checkDatabase = checkDatabase;
  }

  changeset(): Uint8Array {
    this.#checkDatabase();
    return changes(this.#handle, false);
  }

  patchset(): Uint8Array {
    this.#checkDatabase();
    return changes(this.#handle, true);
  }

  close(): void {
    this.#checkDatabase();
    close(this.#handle);
  }

  [Symbol.dispose](): void {
    if (isOpen(this.#handle)) close(this.#handle);
  }
}
showMethods(Session);
