// The ES loader's longer messages, most of which help someone who is used to CommonJS.
import { codedError } from '../../engine/errors.ts';
import { hasFlag } from '../../engine/options.ts';
import { basename, dirname, relative } from '../path/posix.ts';
import { isRelative } from './commonjs_resolve.ts';
import { type EsModule, walkGraph } from './esm_graph.ts';
import { detectedModules } from './esm_source.ts';
import { formatOfScope, formatOfSyntax } from './formats.ts';
import { urlOfPath } from './locations.ts';
import { defineField, Module, type Parent, requireStackOf } from './module.ts';
import { hasTopLevelAwait } from './module_compiler_binding.js';
import { scopeJsonPath } from './module_resolver_binding.js';
import { moduleAt } from './require_function.ts';

/** The stack holds a copy of the message. */
function replaceMessage(error: Error, message: string): void {
  const { stack, message: before } = error;
  Reflect.set(error, 'message', message);
  if (typeof stack === 'string')
    Reflect.set(
      error,
      'stack',
      stack.replace(`: ${before}`, () => `: ${message}`),
    );
}

function encodePath(path: string): string {
  return path.replace(/[^/]+/g, (name) => (name === '..' ? name : urlOfPath(`/${name}`).slice('file:///'.length)));
}

/** The specifier that would import what require() finds for this one. */
function suggestion(specifier: string, importer: string): string | undefined {
  let found: string;
  try {
    found = Module._resolveFilename(specifier.replace(/^file:\/\//, ''), moduleAt(importer));
  } catch {
    return undefined;
  }
  if (isRelative(specifier)) {
    const path = encodePath(relative(dirname(importer), found));
    return path.startsWith('../') ? path : `./${path}`;
  }
  const name = /^(?:@[^/]+\/)?[^/:]+(?=\/|$)/.exec(specifier)?.[0];
  const start = name === undefined ? -1 : found.lastIndexOf(`/node_modules/${name}/`);
  if (start !== -1) return encodePath(found.slice(start + '/node_modules/'.length));
  return specifier.startsWith('/') ? found : urlOfPath(found);
}

export function suggestRequireTarget(error: Error, specifier: string, importer: string): void {
  const better = importer.startsWith('/') ? suggestion(specifier, importer) : undefined;
  if (better !== undefined)
    replaceMessage(error, `${error.message}\nDid you mean to import ${JSON.stringify(better)}?`);
}

interface Miss {
  url: string;
  path: string;
  isDirectory: boolean;
  specifier: string;
  importer: string;
}

export function notImportable({ url, path, isDirectory, specifier, importer }: Miss): Error {
  const [code, problem] = isDirectory
    ? ['ERR_UNSUPPORTED_DIR_IMPORT', `Directory import '${path}' is not supported resolving ES modules`]
    : ['ERR_MODULE_NOT_FOUND', `Cannot find module '${path}'`];
  const error = codedError(Error, code, `${problem} imported from ${importer}`);
  defineField(error, 'url', url);
  suggestRequireTarget(error, specifier, importer);
  return error;
}

export function explainLinkError(error: unknown, root: EsModule): void {
  if (!(error instanceof SyntaxError)) return;
  const [, specifier, name] =
    /^The requested module '(.*)' does not provide an export named '(.*)'$/.exec(error.message) ?? [];
  // The stack opens with the importer's URL and line, then the line's text.
  const [site = '', line = ''] = String(error.stack).split('\n', 2);
  let isCommonJs = false;
  walkGraph(root, ({ url, dependencies = [] }) => {
    if (!site.startsWith(`${url}:`)) return true;
    isCommonJs ||= dependencies.some((it) => it.specifier === specifier && it.module.format === 'commonjs');
    return true;
  });
  if (!isCommonJs) return;
  const names = /\{.*\}/.exec(line)?.[0].replaceAll(/\s+as\s+/g, ': ');
  replaceMessage(
    error,
    `Named export '${name}' not found. The requested module '${specifier}' is a CommonJS module, which may not support ` +
      'all module.exports as named exports.\nCommonJS modules can always be imported via the default export, for ' +
      `example using:\n\nimport pkg from '${specifier}';\n${names === undefined ? '' : `const ${names} = pkg;\n`}`,
  );
}

export function explainMissingGlobal(error: ReferenceError, { url, path, handle }: EsModule): void {
  const name = /^(require|module|exports|__filename|__dirname) is not defined$/.exec(error.message)?.[1];
  if (name === undefined) return;
  if (detectedModules.has(url) && hasTopLevelAwait(handle)) {
    const instead =
      name === 'require'
        ? 'replace require() with import'
        : name.startsWith('__')
          ? `use import.meta.${name.slice(2)} instead`
          : 'use export instead of module.exports/exports';
    replaceMessage(
      error,
      `Cannot determine intended module format because both '${name}' and top-level await are present. If the code ` +
        `is intended to be CommonJS, wrap await in an async function. If the code is intended to be an ES module, ${instead}.`,
    );
    defineField(error, 'code', 'ERR_AMBIGUOUS_MODULE_SYNTAX');
    return;
  }
  let message = `${error.message} in ES module scope${name === 'require' ? ', you can use import instead' : ''}`;
  if (path?.endsWith('.js') && formatOfScope(path) === 'module') {
    message +=
      `\nThis file is being treated as an ES module because it has a '.js' file extension and '${scopeJsonPath(path)}' ` +
      `contains "type": "module". To treat it as a CommonJS script, rename it to use the '.cjs' file extension.`;
  }
  replaceMessage(error, message);
}

export function requiredAsyncModule(root: EsModule, parent: Parent): Error {
  const lines = ['require() cannot be used on an ESM graph with top-level await. Use import() instead.'];
  if (!hasFlag('--experimental-print-required-tla')) {
    lines[0] += ' To see where the top-level await comes from, use --experimental-print-required-tla.';
  }
  lines.push(`Required module: ${root.path ?? root.url}`);
  if (parent) lines.push('Require stack:', ...requireStackOf(parent).map((file) => `- ${file}`));
  if (hasFlag('--experimental-print-required-tla')) {
    walkGraph(root, ({ url, handle }) => {
      if (hasTopLevelAwait(handle)) lines.push(`Top-level await in ${url}`);
      return true;
    });
  }
  return codedError(Error, 'ERR_REQUIRE_ASYNC_MODULE', lines.join('\n'));
}

export function requireOfEsModuleIsOff(filename: string, source: string, parent: Parent): Error {
  const refusal = `require() of ES Module ${filename}${parent?.filename ? ` from ${parent.filename}` : ''} not supported.`;
  const dynamicImport = 'dynamic import() which is available in all CommonJS modules';
  const name = basename(filename);
  const wanted = parent?.filename && filename.endsWith('.js') ? `${name} in ${parent.filename}` : filename;
  const advice =
    filename.endsWith('.js') && formatOfSyntax(source, filename) === 'commonjs'
      ? `${name} is treated as an ES module file as it is a .js file whose nearest parent package.json contains "type": ` +
        `"module" which declares all .js files in that package scope as ES modules.\nInstead either rename ${name} to end ` +
        `in .cjs, change the requiring code to use ${dynamicImport}, or change "type": "module" to "type": "commonjs" in ` +
        `${scopeJsonPath(filename)} to treat all .js files as CommonJS (using .mjs for all ES modules instead).\n`
      : `Instead change the require of ${wanted} to a ${dynamicImport}.`;
  return codedError(Error, 'ERR_REQUIRE_ESM', `${refusal}\n${advice}`);
}
