// Source maps for loaded modules, and stack traces that go by them. Compiling a module only notes where its map is;
// the map is read when a trace or findSourceMap() first needs it.
import { lazy } from '../../engine/lazy.ts';
import { writeStack } from '../../engine/stack_trace.ts';
import { validateBoolean, validateObject } from '../../engine/validate.ts';
import { watchGeneratedCode } from './generated_code_binding.js';
import { interceptors } from './interceptors.ts';
import { isInNodeModules, pathOfUrl, urlOfPath } from './locations.ts';
import { readSource, sourceMapUrl } from './module_compiler_binding.js';
import { type Payload, SourceMap } from './source_map.ts';

const urls = lazy(() => import('../url/url.ts'));
const bytes = lazy(() => import('./source_bytes.ts'));

interface Support {
  enabled: boolean;
  nodeModules: boolean;
  generatedCode: boolean;
}

interface CallSite {
  getScriptNameOrSourceURL(): string | null | undefined;
  getFileName(): string | null | undefined;
  getLineNumber(): number | null;
  getColumnNumber(): number | null;
  getEnclosingLineNumber(): number | null;
  getEnclosingColumnNumber(): number | null;
  getFunctionName(): string | null;
}

type PrepareStackTrace = (error: Error, sites: CallSite[]) => unknown;
const errorClass = Error as { prepareStackTrace?: PrepareStackTrace };

let support: Support = { enabled: false, nodeModules: false, generatedCode: false };
let replacedPrepare: PrepareStackTrace | undefined;
// By the URL of the generated file: its map, or a function that reads it.
const maps = new Map<string, SourceMap | undefined | (() => SourceMap)>();

function urlOf(location: string): string {
  return location.startsWith('/') ? urlOfPath(location) : location;
}

function readMap(reference: string, moduleUrl: string, source: string): SourceMap {
  const { URL } = urls();
  const isInline = reference.startsWith('data:');
  const base = isInline ? moduleUrl : new URL(reference, moduleUrl).href;
  const text = isInline ? bytes().decodeText(bytes().parseDataUrl(reference).body) : readSource(pathOfUrl(base) ?? '');
  const payload = JSON.parse(text) as Payload;
  const absolute = (name: string) => (name.startsWith('/') ? urlOfPath(name) : (URL.parse(name, base)?.href ?? name));
  payload.sources = payload.sources?.map((name) => absolute((payload.sourceRoot ?? '') + name));
  if (payload.sourceRoot) payload.sourceRoot = '';
  return new SourceMap(payload, { lineLengths: source.split(/[\n\u2028\u2029]/).map((line) => line.length) });
}

const noteCompiled: typeof interceptors.noteCompiled = (location, source, code) => {
  const reference = support.nodeModules || !isInNodeModules(location) ? sourceMapUrl(code) : undefined;
  const url = urlOf(location);
  if (reference) maps.set(url, () => readMap(reference, url, source));
  else maps.delete(url);
};

/** The value of the source's last `//# NAME=` comment. */
function magicComment(source: string, name: string): string | undefined {
  const at = source.lastIndexOf(`//# ${name}=`);
  return at === -1 ? undefined : /=(\S+)/.exec(source.slice(at))?.[1];
}

/** Code given to eval or Function has a name only if it gives itself one. */
function noteGenerated(source: string): void {
  const name = magicComment(source, 'sourceURL');
  const reference = name && magicComment(source, 'sourceMappingURL');
  if (name && reference) maps.set(urlOf(name), () => readMap(reference, urlOf(name), source));
}

export function findSourceMap(path: string): SourceMap | undefined {
  const url = typeof path === 'string' ? urlOf(path) : '';
  const known = maps.get(url);
  if (typeof known !== 'function') return known;
  maps.delete(url);
  try {
    maps.set(url, known());
  } catch {
    // A missing or broken map leaves the generated positions.
  }
  return findSourceMap(url);
}

function describeSite(site: CallSite): string {
  const text = String(site);
  const [file, line, column] = [
    site.getFileName() ?? site.getScriptNameOrSourceURL(),
    site.getLineNumber(),
    site.getColumnNumber(),
  ];
  const map = file ? findSourceMap(file) : undefined;
  if (map === undefined || line === null || column === null) return text;
  const { originalSource, originalLine = 0, originalColumn = 0 } = map.findEntry(line - 1, column - 1);
  if (originalSource === undefined) return text;

  const original = `${pathOfUrl(originalSource) ?? originalSource}:${originalLine + 1}:${originalColumn + 1}`;
  const generated = `${file}:${line}:${column}`;
  if (text === generated) return `<anonymous> (${original})`;
  const name = site.getFunctionName();
  const declared = map.findEntry(
    (site.getEnclosingLineNumber() ?? 0) - 1,
    (site.getEnclosingColumnNumber() ?? 0) - 1,
  ).name;
  const renamed = name && declared ? text.replace(`${name} (`, () => `${declared} (`) : text;
  return renamed.replace(generated, () => original);
}

function prepareMappedStackTrace(error: Error, sites: CallSite[]): string {
  return writeStack(error, sites.map(describeSite));
}

export function getSourceMapsSupport(): Readonly<Support> {
  return Object.freeze(Object.assign(Object.create(null), support));
}

export function setSourceMapsSupport(enabled: boolean, options: Partial<Support> = {}): void {
  validateBoolean(enabled, 'enabled');
  validateObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  validateBoolean(nodeModules, 'options.nodeModules');
  validateBoolean(generatedCode, 'options.generatedCode');

  if (enabled && !support.enabled) {
    replacedPrepare = errorClass.prepareStackTrace;
    // These two fail quietly if Error is frozen.
    Reflect.set(errorClass, 'prepareStackTrace', prepareMappedStackTrace);
  } else if (!enabled && errorClass.prepareStackTrace === prepareMappedStackTrace) {
    Reflect.set(errorClass, 'prepareStackTrace', replacedPrepare);
  }
  support = { enabled, nodeModules, generatedCode };
  watchGeneratedCode(enabled && generatedCode ? noteGenerated : undefined);
  interceptors.noteCompiled = enabled ? noteCompiled : undefined;
}
