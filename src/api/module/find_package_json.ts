// module.findPackageJSON: a package's own package.json, or the nearest one to a file.
import { missingArgs } from '../../engine/errors.ts';
import { validateString } from '../../engine/validate.ts';
import { isURL } from '../url/is_url.ts';
import { isRelative } from './commonjs_resolve.ts';
import { type Place, placeAt, placeOfFile, resolveByDefault } from './esm_resolve.ts';
import { entryKind, findPackage, scopeJsonPath } from './module_resolver_binding.js';

function placeOfBase(base: unknown): Place {
  const text = isURL(base) ? base.href : base;
  validateString(text, 'base');
  return text.startsWith('/') ? placeOfFile(text) : placeAt(text);
}

export function findPackageJSON(specifier: unknown, base: unknown = 'data:'): string | undefined {
  if (specifier === undefined) throw missingArgs('specifier');
  if (typeof specifier === 'symbol') validateString(specifier, 'specifier');
  const text = `${specifier}`;
  const parent = placeOfBase(base);
  if (parent.path !== undefined && !isRelative(text) && !/^[/#]|^[a-z][a-z\d+.-]*:/i.test(text)) {
    const json = `${findPackage(text, parent.path)}/package.json`;
    return entryKind(json) === 1 ? json : undefined;
  }
  const { path } = resolveByDefault(text, parent, { mayBeMissing: true });
  if (path !== undefined && entryKind(path) === 0) resolveByDefault(text, parent); // throws ERR_MODULE_NOT_FOUND
  return path === undefined ? undefined : scopeJsonPath(path);
}
