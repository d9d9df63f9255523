// The stream classes load on first use: a program that only calls gzip() needs none of `stream`.
import { invalidArgType, notBuilt } from '../../engine/errors.ts';
import { defineLazy, lazy } from '../../engine/lazy.ts';
import { validateUint32 } from '../../engine/validate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { codes, constants } from './constants.ts';
import { callbackForm, syncForm } from './convenience.ts';
import { type FormatName, formats } from './formats.ts';
import type { StreamClass } from './stream_classes.ts';
import { crc32, crc32c } from './zlib_binding.js';

const streams = lazy(() => import('./stream_classes.ts'));

function checksum(compute: typeof crc32) {
  return (data: unknown, value: unknown = 0): number => {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    if (!ArrayBuffer.isView(bytes)) throw invalidArgType('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
    validateUint32(value, 'value');
    return compute(bytes, value);
  };
}

const basics = { crc32: checksum(crc32), crc32c: checksum(crc32c), constants, codes };
const zlib: Record<string, unknown> = basics;

for (const { name, mode } of formats) {
  const verb = name.charAt(0).toLowerCase() + name.slice(1);
  defineLazy(zlib, { [name]: () => streams().streamClass(mode) });
  zlib[verb] = Object.defineProperty(callbackForm(mode), 'name', { value: verb });
  zlib[`${verb}Sync`] = Object.defineProperty(syncForm(mode), 'name', { value: `${verb}Sync` });
  Object.defineProperty(zlib, `create${name}`, {
    value: (options?: unknown) => new (streams().streamClass(mode))(options),
    enumerable: true,
    configurable: true,
  });
}

for (const name of ['constants', 'codes']) Object.defineProperty(zlib, name, { writable: false, configurable: false });

// Deprecated, and never extended to Brotli's.
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value });
}

const zipNames = 'ZipEntry ZipFile ZipBuffer createZipArchive createZipArchiveSync zipFiles';
for (const name of [...zipNames.split(' '), 'getMaxZipContentSize', 'setMaxZipContentSize']) {
  zlib[name] = function unavailable() {
    throw notBuilt(`zlib.${name}`);
  };
}

export default zlib as typeof basics &
  Record<FormatName, StreamClass> &
  Record<`create${FormatName}`, (options?: unknown) => InstanceType<StreamClass>> &
  Record<Uncapitalize<FormatName>, ReturnType<typeof callbackForm>> &
  Record<`${Uncapitalize<FormatName>}Sync`, ReturnType<typeof syncForm>>;
