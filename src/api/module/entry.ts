// Interim: CommonJS files and builtins only.
import { loadBuiltin } from '../../engine/builtins.ts';
import { readText } from '../../runtime/interim_binding.js';
import { dirname, resolve } from '../path/posix.ts';
import { console } from '../console/global_console.ts';
import { process } from '../process/process.ts';

const cache = new Map();

const requireFrom = (dir) => (id) => {
  const builtin = loadBuiltin(id.replace(/^node:/, ''));
  if (builtin !== undefined) return builtin;
  const file = ['', '.js', '.json', '/index.js'].map((end) => resolve(dir, id) + end).find((f) => readText(f) !== undefined);
  if (file === undefined) throw new Error(`Cannot find module '${id}'`);
  if (!cache.has(file)) {
    const module = { exports: {} };
    cache.set(file, module);
    const text = readText(file).replace(/^#!/, '//');
    if (file.endsWith('.json')) return (module.exports = JSON.parse(text));
    const run = (0, eval)(`(function (exports, require, module, __filename, __dirname) {${text}\n})\n//# sourceURL=${file}`);
    run.call(module.exports, module.exports, requireFrom(dirname(file)), module, file, dirname(file));
  }
  return cache.get(file).exports;
};

export function runMain() {
  requireFrom('/')(process.argv[1]);
}

export function runEval(source, { print }) {
  globalThis.require = requireFrom(process.cwd());
  const value = (0, eval)(source);
  if (print) console.log(value);
}

export function checkSyntax(source) {
  new Function(source);
}
