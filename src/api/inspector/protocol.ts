// What the domains of the protocol have in common.
import { codedError } from '../../engine/errors.ts';

export type Params = Record<string, unknown>;
export type Notify = (method: string, params: object) => void;

/** A method's result is an object, a promise of one, or undefined for an empty one. */
export interface Domain {
  [method: string]: ((params: Params) => unknown) | undefined;
  disable(): void;
}

export function commandError(message: string, code = -32000): Error {
  return codedError(Error, 'ERR_INSPECTOR_COMMAND', `Inspector error ${code}: ${message}`);
}

export const invalidParameters = (): Error => commandError('Invalid parameters', -32602);
