// The causes of a failed fetch. Retry libraries test these names and codes, so they are Node's.
import type { Socket } from '../net/socket.ts';

function failure(name: string, code: string, message: string): Error {
  return Object.assign(new Error(message), { name, code });
}

export function socketFailure(message: string, socket: Socket): Error {
  const { localAddress, localPort, remoteAddress, remotePort, remoteFamily, bytesWritten, bytesRead } = socket;
  const facts = { localAddress, localPort, remoteAddress, remotePort, remoteFamily, bytesWritten, bytesRead };
  return Object.assign(failure('SocketError', 'UND_ERR_SOCKET', message), { socket: facts });
}

export const streamCutShort = (): Error =>
  failure('InformationalError', 'UND_ERR_INFO', 'HTTP/2: stream closed before the response was complete');

export const invalidHeader = (name: string): Error =>
  failure('InvalidArgumentError', 'UND_ERR_INVALID_ARG', `invalid ${name} header`);

export const unsupportedHeader = (name: string): Error =>
  failure('NotSupportedError', 'UND_ERR_NOT_SUPPORTED', `${name} header not supported`);

export const wrongRequestLength = (): Error =>
  failure(
    'RequestContentLengthMismatchError',
    'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH',
    'Request body length does not match content-length header',
  );

export const connectTimeout = (address: string, ms: number): Error =>
  failure(
    'ConnectTimeoutError',
    'UND_ERR_CONNECT_TIMEOUT',
    `Connect Timeout Error (attempted address: ${address}, timeout: ${ms}ms)`,
  );

export const headersTimeout = (): Error =>
  failure('HeadersTimeoutError', 'UND_ERR_HEADERS_TIMEOUT', 'Headers Timeout Error');

export const bodyTimeout = (): Error => failure('BodyTimeoutError', 'UND_ERR_BODY_TIMEOUT', 'Body Timeout Error');

export const tunnelRefused = (status: number): Error =>
  failure('AbortError', 'UND_ERR_ABORTED', `Proxy response (${status}) !== 200 when HTTP Tunneling`);

export function malformedResponse({ code, reason }: { code: string; reason: string }): Error {
  if (code === 'HPE_HEADER_OVERFLOW') {
    return failure('HeadersOverflowError', 'UND_ERR_HEADERS_OVERFLOW', 'Headers Overflow Error');
  }
  return failure('HTTPParserError', code, `Response does not match the HTTP/1.1 protocol (${reason})`);
}
