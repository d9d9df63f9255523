// SETTINGS as objects and as the bytes of a frame, which is also how they cross to C++.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { validateObject } from '../../engine/validate.ts';
import { emitWarning } from '../../engine/warnings.ts';
import { Buffer } from '../buffer/buffer.ts';
import { typedArrayName } from '../buffer/fast_buffer.ts';
import { http2Error } from './errors.ts';

export interface Settings {
  headerTableSize?: number;
  enablePush?: boolean;
  initialWindowSize?: number;
  maxFrameSize?: number;
  maxConcurrentStreams?: number;
  maxHeaderListSize?: number;
  maxHeaderSize?: number;
  enableConnectProtocol?: boolean;
  customSettings?: Record<string, number>;
}

const maxUint32 = 2 ** 32 - 1;
const maxId = 2 ** 16 - 1;
const entrySize = 6;
export const mostCustomSettings = 10;

/** One with no range is a boolean. */
const known: readonly [id: number, name: Exclude<keyof Settings, 'customSettings'>, range?: [number, number]][] = [
  [1, 'headerTableSize', [0, maxUint32]],
  [2, 'enablePush'],
  [3, 'maxConcurrentStreams', [0, maxUint32]],
  [4, 'initialWindowSize', [0, 2 ** 31 - 1]],
  [5, 'maxFrameSize', [2 ** 14, 2 ** 24 - 1]],
  [6, 'maxHeaderSize', [0, maxUint32]],
  [6, 'maxHeaderListSize', [0, maxUint32]],
  [8, 'enableConnectProtocol'],
];

/** What holds before any SETTINGS frame. */
export const protocolDefaults = (): Settings => ({
  headerTableSize: 4096,
  enablePush: true,
  initialWindowSize: 65535,
  maxFrameSize: 16384,
  maxConcurrentStreams: maxUint32,
  maxHeaderListSize: maxUint32,
  maxHeaderSize: maxUint32,
  enableConnectProtocol: false,
});

export function getDefaultSettings(): Settings {
  return Object.assign(Object.create(null), protocolDefaults(), { maxHeaderListSize: 65535, maxHeaderSize: 65535 });
}

function checkValue(name: string, actual: unknown, range?: [number, number]): void {
  if (range ? typeof actual === 'number' && actual >= range[0] && actual <= range[1] : typeof actual === 'boolean') {
    return;
  }
  const message = `Invalid value for setting "${name}": ${String(actual)}`;
  const error = codedError(range ? RangeError : TypeError, 'ERR_HTTP2_INVALID_SETTING_VALUE', message);
  throw Object.assign(error, { actual }, range && { min: range[0], max: range[1] });
}

/** Values by id. Throws unless all are valid. */
export function checkedSettings(settings: Settings): Map<number, number> {
  validateObject(settings, 'settings');
  const values = new Map<number, number>();
  for (const [id, name, range] of known) {
    const value = settings[name];
    if (value === undefined) continue;
    checkValue(name, value, range);
    if (!values.has(id)) values.set(id, Number(value));
    else if (values.get(id) !== value) emitWarning('settings.maxHeaderSize overwrite settings.maxHeaderListSize');
  }
  const { customSettings = {} } = settings;
  if (typeof customSettings !== 'object' || !customSettings)
    throw invalidArgType('customSettings', 'Number', customSettings);
  const custom = Object.entries(customSettings);
  if (custom.length > mostCustomSettings) throw http2Error('TOO_MANY_CUSTOM_SETTINGS');
  for (const [id, value] of custom) {
    checkValue('customSettings:id', Number(id), [0, maxId]);
    checkValue('customSettings:value', value, [0, maxUint32]);
    values.set(Number(id), value);
  }
  return values;
}

export function getPackedSettings(settings: Settings = {}): Buffer {
  const values = checkedSettings(settings);
  const packed = Buffer.alloc(values.size * entrySize);
  let at = 0;
  for (const [id, value] of values) at = packed.writeUInt32BE(value, packed.writeUInt16BE(id, at));
  return packed;
}

/** A copy of `before` with a frame's changes. With `customIds`, other unknown settings are left out. */
export function applySettings(before: Settings, packed: Buffer, customIds?: readonly number[]): Settings {
  const settings = { ...before };
  const custom: Record<number, number> = { ...before.customSettings };
  for (let at = 0; at < packed.length; at += entrySize) {
    const id = packed.readUInt16BE(at);
    const value = packed.readUInt32BE(at + 2);
    const matches = known.filter(([each]) => each === id);
    for (const [, name, range] of matches) Reflect.set(settings, name, range ? value : value !== 0);
    if (matches.length > 0 || customIds?.includes(id) === false) continue;
    custom[id] = value;
    settings.customSettings = custom;
  }
  return settings;
}

export function getUnpackedSettings(buf: Uint8Array, options?: { validate?: boolean } | null): Settings {
  if (typedArrayName(buf) === undefined) throw invalidArgType('buf', ['Buffer', 'TypedArray'], buf);
  if (buf.length % entrySize !== 0) throw http2Error('INVALID_PACKED_SETTINGS_LENGTH');
  const settings = applySettings({}, Buffer.from(buf));
  if (options?.validate) checkedSettings(settings);
  return settings;
}
