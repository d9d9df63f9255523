// A session's options: their checks, and the limits that hold when none is given.
import {
  validateArray,
  validateBoolean,
  validateInt32,
  validateObject,
  validateUint32,
} from '../../engine/validate.ts';
import { constants } from './constants.ts';
import { http2Error } from './errors.ts';
import { mostCustomSettings, type Settings } from './settings.ts';

const usualLimits = {
  maxDeflateDynamicTableSize: 4096,
  maxHeaderListPairs: 128,
  maxOriginSetSize: 128,
  maxOutstandingPings: 10,
  maxOutstandingSettings: 10,
  maxReservedRemoteStreams: 200,
  maxSendHeaderBlockLength: 65536,
  maxSessionInvalidFrames: 1000,
  maxSessionMemory: 10,
  maxSessionRejectedStreams: 100,
  maxSettings: 32,
  paddingStrategy: 0,
  peerMaxConcurrentStreams: 100,
  streamResetBurst: 1000,
  streamResetRate: 33,
};

export type Limits = typeof usualLimits;

export interface SessionOptions extends Partial<Limits> {
  settings?: Settings;
  remoteCustomSettings?: number[];
  connectionWindowSize?: number;
  unknownProtocolTimeout?: number;
  strictFieldWhitespaceValidation?: boolean;
  strictSingleValueFields?: boolean;
}

/** Returns a copy. */
export function checkedOptions<T extends SessionOptions>(given: T | undefined): T {
  if (given !== undefined) validateObject(given, 'options');
  const options = { ...given } as T;
  const { settings, remoteCustomSettings, connectionWindowSize, strictSingleValueFields } = options;
  if (settings !== undefined) validateObject(settings, 'options.settings');
  options.settings = { ...settings };
  if (remoteCustomSettings !== undefined) {
    validateArray(remoteCustomSettings, 'options.remoteCustomSettings');
    if (remoteCustomSettings.length > mostCustomSettings) throw http2Error('TOO_MANY_CUSTOM_SETTINGS');
  }
  if (connectionWindowSize !== undefined) validateInt32(connectionWindowSize, 'options.connectionWindowSize', 1);
  if (strictSingleValueFields !== undefined)
    validateBoolean(strictSingleValueFields, 'options.strictSingleValueFields');
  return options;
}

export function checkedServerOptions<T extends SessionOptions>(given: T | undefined): T {
  const options = checkedOptions(given);
  for (const name of ['maxSessionInvalidFrames', 'maxSessionRejectedStreams', 'unknownProtocolTimeout'] as const) {
    if (options[name] !== undefined) validateUint32(options[name], `options.${name}`);
  }
  return options;
}

/** These include the fields of Options in engine.h. */
export function limitsOf(options: SessionOptions, isServer: boolean): Limits {
  const limits = { ...usualLimits };
  for (const name of Object.keys(limits) as (keyof Limits)[]) {
    const value = options[name];
    // A negative number means no limit.
    if (typeof value === 'number') limits[name] = value >= 0 ? Math.min(value, 2 ** 32 - 1) >>> 0 : 2 ** 32 - 1;
  }
  // A request has four pseudo-headers, and a response one.
  limits.maxHeaderListPairs = Math.max(limits.maxHeaderListPairs, isServer ? 4 : 1);
  limits.maxSettings = Math.max(limits.maxSettings, 1);
  if (limits.paddingStrategy > constants.PADDING_STRATEGY_MAX) limits.paddingStrategy = 0;
  return Object.assign(limits, {
    isServer,
    memoryBytes: Math.max(limits.maxSessionMemory, 1) * 1e6,
    strictFieldWhitespaceValidation: options.strictFieldWhitespaceValidation !== false,
  });
}
