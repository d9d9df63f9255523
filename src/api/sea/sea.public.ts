// Programs ask whether they are inside a single executable application. Under rondo they never are.
import { codedError } from '../../engine/errors.ts';
import { validateString } from '../../engine/validate.ts';

function getAssetKeys(): never {
  const message = 'Operation cannot be invoked when not in a single-executable application';
  throw codedError(Error, 'ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION', message);
}

function getAsset(key: unknown): never {
  validateString(key, 'key');
  getAssetKeys();
}

export default { isSea: () => false, getAsset, getRawAsset: getAsset, getAssetAsBlob: getAsset, getAssetKeys };
