// The DOMExceptions of Web Cryptography, by the names that its specification gives them.
import { DOMException } from '../../events/dom_exception.ts';

const named =
  (name: string) =>
  (message: string, cause?: unknown): Error =>
    new DOMException(message, cause === undefined ? name : { name, cause });

export const dataError = named('DataError');
export const invalidAccess = named('InvalidAccessError');
export const notSupported = named('NotSupportedError');
export const operationError = named('OperationError');
export const syntaxError = named('SyntaxError');

export function operationFailed(cause?: unknown): Error {
  return operationError('The operation failed for an operation-specific reason', cause);
}
