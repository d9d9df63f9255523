// The errors that are particular to HTTP/2.
import { type CodedError, codedError } from '../../engine/errors.ts';
import { constants } from './constants.ts';
import { describeError } from './link_binding.js';

const fixed = {
  ALTSVC_INVALID_ORIGIN: [TypeError, 'HTTP/2 ALTSVC frames require a valid origin'],
  ALTSVC_LENGTH: [TypeError, 'HTTP/2 ALTSVC frames are limited to 16382 bytes'],
  CONNECT_AUTHORITY: [Error, ':authority header is required for CONNECT requests'],
  CONNECT_PATH: [Error, 'The :path header is forbidden for CONNECT requests'],
  CONNECT_SCHEME: [Error, 'The :scheme header is forbidden for CONNECT requests'],
  GOAWAY_SESSION: [Error, 'New streams cannot be created after receiving a GOAWAY'],
  HEADERS_AFTER_RESPOND: [Error, 'Cannot specify additional headers after response initiated'],
  HEADERS_SENT: [Error, 'Response has already been initiated.'],
  INFO_STATUS_NOT_ALLOWED: [RangeError, 'Informational status codes cannot be used'],
  INVALID_ORIGIN: [TypeError, 'HTTP/2 ORIGIN frames require a valid origin'],
  INVALID_PACKED_SETTINGS_LENGTH: [RangeError, 'Packed settings length must be a multiple of six'],
  INVALID_SESSION: [Error, 'The session has been destroyed'],
  INVALID_STREAM: [Error, 'The stream has been destroyed'],
  MAX_PENDING_SETTINGS_ACK: [Error, 'Maximum number of pending settings acknowledgements'],
  NESTED_PUSH: [Error, 'A push stream cannot initiate another push stream.'],
  NO_SOCKET_MANIPULATION: [Error, 'HTTP/2 sockets should not be directly manipulated (e.g. read and written)'],
  ORIGIN_LENGTH: [TypeError, 'HTTP/2 ORIGIN frames are limited to 16382 bytes'],
  OUT_OF_STREAMS: [Error, 'No stream ID is available because maximum stream ID has been reached'],
  PING_CANCEL: [Error, 'HTTP2 ping cancelled'],
  PING_LENGTH: [RangeError, 'HTTP2 ping payload must be 8 bytes'],
  PSEUDOHEADER_NOT_ALLOWED: [TypeError, 'Cannot set HTTP/2 pseudo-headers'],
  PUSH_DISABLED: [Error, 'HTTP/2 client has disabled push streams'],
  SEND_FILE: [Error, 'Directories cannot be sent'],
  SEND_FILE_NOSEEK: [Error, 'Offset or length can only be specified for regular files'],
  SETTINGS_CANCEL: [Error, 'HTTP2 session settings canceled'],
  SOCKET_BOUND: [Error, 'The socket is already bound to an Http2Session'],
  SOCKET_UNBOUND: [Error, 'The socket has been disconnected from the Http2Session'],
  STATUS_101: [Error, 'HTTP status code 101 (Switching Protocols) is forbidden in HTTP/2'],
  TOO_MANY_CUSTOM_SETTINGS: [Error, 'Number of custom settings exceeds MAX_ADDITIONAL_SETTINGS'],
  TOO_MANY_INVALID_FRAMES: [Error, 'Too many invalid HTTP/2 frames'],
  TRAILERS_ALREADY_SENT: [Error, 'Trailing headers have already been sent'],
  TRAILERS_NOT_READY: [Error, 'Trailing headers cannot be sent until after the wantTrailers event is emitted'],
} as const;

export function http2Error(name: keyof typeof fixed): CodedError {
  const [Class, message] = fixed[name];
  return codedError(Class, `ERR_HTTP2_${name}`, message);
}

export const EngineFault = {
  tooManyInvalidFrames: -1,
  protocol: -505,
  outOfStreams: -509,
  streamClosed: -510,
} as const;

/** From an nghttp2 error, or Engine::kTooManyInvalidFrames. */
export function engineError(errno: number): CodedError {
  if (errno === EngineFault.tooManyInvalidFrames) return http2Error('TOO_MANY_INVALID_FRAMES');
  if (errno === EngineFault.outOfStreams) return http2Error('OUT_OF_STREAMS');
  if (errno === EngineFault.streamClosed) return http2Error('INVALID_STREAM');
  return Object.assign(codedError(Error, 'ERR_HTTP2_ERROR', describeError(errno)), { errno });
}

export const sessionError = (code: number): CodedError =>
  codedError(Error, 'ERR_HTTP2_SESSION_ERROR', `Session closed with error code ${code}`);

export function streamError(code: number): CodedError {
  const names = Object.keys(constants);
  const name = code <= constants.NGHTTP2_HTTP_1_1_REQUIRED ? names[names.indexOf('NGHTTP2_NO_ERROR') + code] : code;
  return codedError(Error, 'ERR_HTTP2_STREAM_ERROR', `Stream closed with error code ${name}`);
}

export function streamCancelled(cause: Error | undefined): CodedError {
  const reason = typeof cause?.message === 'string' ? ` (caused by: ${cause.message})` : '';
  const error = codedError(Error, 'ERR_HTTP2_STREAM_CANCEL', `The pending stream has been canceled${reason}`);
  return cause ? Object.assign(error, { cause }) : error;
}

export const invalidStatus = (status: unknown): CodedError =>
  codedError(RangeError, 'ERR_HTTP2_STATUS_INVALID', `Invalid status code: ${String(status)}`);
