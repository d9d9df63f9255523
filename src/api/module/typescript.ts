// TypeScript runs as JavaScript once its types are stripped. Nothing is checked or compiled.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateObject, validateOneOf, validateString } from '../../engine/validate.ts';
import { warnExperimental } from '../../engine/warnings.ts';
import { withoutByteOrderMark } from './formats.ts';
import { isInNodeModules } from './locations.ts';
import { cachedStrippedTypes } from './module_compiler_binding.js';

const stripper = lazy(() => import('./amaro.ts'));

/** `location` is a path or a URL. */
export function toJavaScript(text: string, location: string): string {
  if (isInNodeModules(location)) {
    const message = `Stripping types is currently unsupported for files under node_modules, for "${location}"`;
    throw codedError(Error, 'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING', message);
  }
  const source = withoutByteOrderMark(text);
  return cachedStrippedTypes(source, location, () => stripper().blankTypes(source, location));
}

/** The format of the stripped source. Undefined if its syntax has to tell. */
export function javaScriptFormat(format: string): string | undefined {
  return format === 'typescript' ? undefined : format.replace('-typescript', '');
}

export function stripTypeScriptTypes(
  code: string,
  options: { mode?: string; sourceUrl?: string; sourceMap?: unknown } = {},
): string {
  warnExperimental('stripTypeScriptTypes');
  validateString(code, 'code');
  validateObject(options, 'options');
  const { mode = 'strip', sourceUrl = '' } = options;
  validateOneOf(mode, 'options.mode', ['strip']);
  validateString(sourceUrl, 'options.sourceUrl');
  validateOneOf(options.sourceMap, 'options.sourceMap', [false, undefined]);
  return stripper().blankTypes(code, sourceUrl) + (sourceUrl && `\n\n//# sourceURL=${sourceUrl}`);
}
