// The Response given to WebAssembly.compileStreaming or instantiateStreaming. The body goes to V8 in one piece: V8
// compiles a function only when it is first called, so there is little to do while the rest arrives.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { Response } from './response.ts';
import { type Compilation, finish, reject } from './wasm_streaming_binding.js';

type Readable = Response & { bodyUsed: boolean; arrayBuffer(): Promise<ArrayBuffer> };

const unfit = (fault: string) => codedError(TypeError, 'ERR_WEBASSEMBLY_RESPONSE', `WebAssembly response ${fault}`);

function checkResponse(source: unknown): asserts source is Readable {
  if (!(source instanceof Response)) {
    throw invalidArgType('source', ['Response', 'Promise resolving to Response'], source);
  }
  const type = source.headers.get('content-type');
  if (type !== 'application/wasm') throw unfit(`has unsupported MIME type '${type}'`);
  if (!source.ok) throw unfit(`has status code ${source.status}`);
  if ((source as Readable).bodyUsed) throw unfit('body has already been used');
}

export async function feed(compilation: Compilation, source: unknown): Promise<void> {
  try {
    checkResponse(source);
    finish(compilation, source.url, await source.arrayBuffer());
  } catch (error) {
    reject(compilation, error);
  }
}
