// Carries an exchange through the `dispatcher` option, such as an Agent, ProxyAgent or MockAgent from npm's undici.
// The handler speaks both forms of that package's interface, as its versions differ in which they call.
import { Buffer } from '../buffer/buffer.ts';
import { isByteArray } from '../buffer/fast_buffer.ts';
import type { Socket } from '../net/socket.ts';
import type { Exchange } from './exchange.ts';
import { type HeaderList, listOfFields } from './header_list.ts';
import type { Upstream } from './incoming_body.ts';
import { chunksOf } from './upload.ts';

export interface Dispatcher {
  dispatch(options: object, handler: object): unknown;
}

interface Controller {
  abort(reason: Error): void;
  pause(): void;
  resume(): void;
}

type RawFields = readonly (Buffer | string)[];
type NamedFields = Record<string, string | string[]>;

function listOf(fields: RawFields | NamedFields): HeaderList {
  const raw: RawFields = Array.isArray(fields)
    ? fields
    : Object.entries(fields).flatMap(([name, values]) => [values].flat().flatMap((value) => [name, value]));
  return listOfFields(raw.map((item) => (typeof item === 'string' ? item : item.toString('latin1'))));
}

function optionsOf(exchange: Exchange): object {
  const { url, method, body, length, upgrade, closesConnection } = exchange;
  const headers = Object.fromEntries(exchange.fieldPairs());
  if (length !== undefined) headers['content-length'] = `${length}`;
  if (closesConnection) headers.connection = 'close';
  const content = typeof body === 'object' && !isByteArray(body) ? chunksOf(body) : (body ?? null);
  const path = url.href.slice(url.pathStart, url.fragmentStart);
  return { origin: url.origin, path, method, headers, body: content, upgrade, maxRedirections: 0 };
}

/** An Agent of undici's that was given no options, factory or interceptors. */
export function isPlainAgent(dispatcher: Dispatcher): boolean {
  const keys = Object.getOwnPropertySymbols(dispatcher);
  const member = (name: string) =>
    Reflect.get(dispatcher, keys.find(({ description }) => description === name) ?? name);
  return (
    dispatcher.constructor?.name === 'Agent' &&
    dispatcher.dispatch === Object.getPrototypeOf(dispatcher).dispatch &&
    member('factory')?.name === 'defaultFactory' &&
    Object.values(member('options') ?? {}).every((value) => value === undefined || value === Infinity)
  );
}

export function dispatch(dispatcher: Dispatcher, exchange: Exchange): void {
  let abort: Controller['abort'] | undefined;
  const aborted = (): Error => new Error('The operation was aborted');
  const carrier: Upstream = { resume() {}, abort: () => abort?.(aborted()) };
  const isLive = (): boolean => exchange.carrier === carrier;
  /** The exchange, if it still wants its last call. */
  const finish = (): Exchange | undefined => {
    if (!isLive()) return undefined;
    exchange.carrier = undefined;
    return exchange;
  };
  const older = {
    onConnect(given: Controller['abort']): void {
      abort = given;
      if (!isLive()) given(aborted());
    },
    onHeaders(status: number, fields: RawFields | NamedFields, resume: () => void, statusText = ''): boolean {
      carrier.resume = resume;
      if (status >= 200 && isLive()) exchange.onResponse(status, statusText, listOf(fields));
      return true;
    },
    // The chunk may be a view of memory that the dispatcher reuses.
    onData: (chunk: Uint8Array): boolean => !isLive() || exchange.onData(new Uint8Array(chunk)),
    onComplete: (): void => finish()?.onEnd(),
    onError: (error: unknown): void => finish()?.onError(error),
    onUpgrade(_status: number, fields: RawFields | NamedFields, socket: Socket): void {
      if (isLive()) finish()?.onTakeOver(listOf(fields), socket, Buffer.alloc(0));
      else socket.destroy();
    },
  };
  const newer = {
    onRequestStart: (controller: Controller) => older.onConnect((reason) => controller.abort(reason)),
    onResponseStart: (controller: Controller, status: number, fields: NamedFields, statusText?: string) =>
      older.onHeaders(status, fields, () => controller.resume(), statusText),
    onResponseData: (controller: Controller, chunk: Uint8Array) => older.onData(chunk) || controller.pause(),
    onResponseEnd: older.onComplete,
    onResponseError: (_: Controller, error: unknown) => older.onError(error),
    onRequestUpgrade: (_: Controller, status: number, fields: NamedFields, socket: Socket) =>
      older.onUpgrade(status, fields, socket),
  };
  exchange.carrier = carrier;
  dispatcher.dispatch(optionsOf(exchange), { ...older, ...newer });
}
