// The errors that more than one part of HTTP throws.
import { type CodedError, codedError } from '../../engine/errors.ts';

export const headersSent = (action: string): CodedError =>
  codedError(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${action} headers after they are sent to the client`);

export const invalidToken = (label: string, value: unknown): CodedError =>
  codedError(TypeError, 'ERR_INVALID_HTTP_TOKEN', `${label} must be a valid HTTP token ["${String(value)}"]`);

export const invalidCharacter = (place: string, field?: string): CodedError =>
  codedError(
    TypeError,
    'ERR_INVALID_CHAR',
    `Invalid character in ${place}${field === undefined ? '' : ` ["${field}"]`}`,
  );

export const connectionReset = (message: string): CodedError =>
  Object.assign(new Error(message), { code: 'ECONNRESET' });
