// filehandle.readableWebStream(): a byte stream that reads straight into the reader's buffer.
import { validateBoolean, validateObject } from '../../engine/validate.ts';
import { emitWarning } from '../../engine/warnings.ts';
import { ReadableStream } from '../webstream/readable_stream.ts';
import type { Options } from './arguments.ts';
import type { FileHandle } from './file_handle.ts';

interface Controller {
  readonly byobRequest: { readonly view: Uint8Array; respond(count: number): void } | null;
  close(): void;
}

export function webStreamOf(handle: FileHandle, options: unknown): object {
  validateObject(options, 'options');
  const { type = 'bytes', autoClose = false } = options as Options;
  validateBoolean(autoClose, 'options.autoClose');
  if (type !== 'bytes') {
    emitWarning(
      'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.',
      'ExperimentalWarning',
    );
  }
  let ended = false;
  let controller: Controller;
  const end = (): void => {
    if (ended) return;
    ended = true;
    controller.close();
    controller.byobRequest?.respond(0);
  };
  const release = (): Promise<void> | undefined => (autoClose ? handle.close() : undefined);
  handle.once('close', end);
  return new ReadableStream({
    type: 'bytes',
    autoAllocateChunkSize: 64 * 1024,
    start(given: Controller) {
      controller = given;
    },
    async pull() {
      const request = controller.byobRequest;
      if (request === null) return;
      const { bytesRead } = await handle.read(request.view).catch(async (error) => {
        ended = true;
        await release();
        throw error;
      });
      if (ended) return;
      if (bytesRead > 0) return request.respond(bytesRead);
      end();
      await release();
    },
    cancel() {
      ended = true;
      return release();
    },
  });
}
