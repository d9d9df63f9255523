// The Response given to WebAssembly.compileStreaming or instantiateStreaming. The body goes to V8 in one piece: V8
// compiles a function only when it is first called, so there is little to do while the rest arrives.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { Response } from './response.ts';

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

/** `original` is V8's function. It awaits its first argument, so that has no prototype from which to get a `then`. */
export async function callWithBody(original: (...args: unknown[]) => unknown, source: unknown, ...rest: unknown[]) {
  const response = await source;
  checkResponse(response);
  return original({ __proto__: null, url: response.url, bytes: await response.arrayBuffer() }, ...rest);
}
