// Undoes Content-Encoding. A decoder works no faster than its output is read, so a small body that expands hugely
// costs no memory until the program asks for it.
import type { Transform } from '../stream/transform.ts';
import zlib from '../zlib/zlib.public.ts';
import type { IncomingBody, Sink, Upstream } from './incoming_body.ts';

type Open = (firstByte: number) => Transform;

const mostCodings = 5;
const chunkSize = 64 * 1024;
// Like browsers, these accept data that lacks its final block or checksum.
const lenient = (finishFlush: number) => ({ chunkSize, finishFlush });
const gunzip: Open = () => zlib.createGunzip(lenient(zlib.constants.Z_SYNC_FLUSH));

const openers = new Map<string, Open>([
  ['gzip', gunzip],
  ['x-gzip', gunzip],
  // Some servers leave out the zlib wrapper, whose first byte names method 8.
  [
    'deflate',
    (first) => zlib[(first & 15) === 8 ? 'createInflate' : 'createInflateRaw'](lenient(zlib.constants.Z_SYNC_FLUSH)),
  ],
  ['br', () => zlib.createBrotliDecompress(lenient(zlib.constants.BROTLI_OPERATION_FLUSH))],
  ['zstd', () => zlib.createZstdDecompress(lenient(zlib.constants.ZSTD_e_flush))],
]);

class Decoder implements Sink, Upstream {
  upstream: Upstream | undefined = undefined;
  readonly #open: Open;
  readonly #output: Sink;
  #stream: Transform | undefined = undefined;

  constructor(open: Open, output: Sink) {
    this.#open = open;
    this.#output = output;
  }

  push(chunk: Uint8Array): boolean {
    if (chunk.length === 0) return true;
    this.#stream ??= this.#start(chunk[0] as number);
    return this.#stream.write(chunk);
  }

  #start(firstByte: number): Transform {
    const stream = this.#open(firstByte);
    stream.on('data', (chunk: Uint8Array) => this.#output.push(chunk) || stream.pause());
    stream.on('drain', () => this.upstream?.resume());
    stream.on('error', (cause: unknown) => this.fail(new TypeError('terminated', { cause })));
    stream.on('end', () => {
      this.#output.end();
      this.abort(); // whatever follows the compressed data is not wanted
    });
    return stream;
  }

  end(): void {
    if (this.#stream === undefined) this.#output.end();
    else this.#stream.end();
  }

  fail(error: unknown): void {
    this.#output.fail(error);
  }

  resume(): void {
    this.#stream?.resume();
  }

  abort(): void {
    this.#stream?.destroy();
    this.upstream?.abort();
  }
}

/** Puts decoders between the body and its upstream, and gives the first. With an unknown coding there are none. */
export function decodeInto(body: IncomingBody, contentEncoding: string): Sink {
  const codings = contentEncoding.toLowerCase().split(',');
  if (codings.length > mostCodings) {
    throw new Error(`too many content-encodings in response: ${codings.length}, maximum allowed is ${mostCodings}`);
  }
  const steps = codings.map((name) => openers.get(name.trim()));
  if (!steps.every((open) => open !== undefined)) return body;
  let sink: IncomingBody | Decoder = body;
  for (const open of steps) {
    const decoder: Decoder = new Decoder(open, sink);
    decoder.upstream = sink.upstream;
    sink.upstream = decoder;
    sink = decoder;
  }
  return sink;
}
