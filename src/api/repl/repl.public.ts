import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import { builtinModules } from '../module/builtin_modules.ts';
import { writer } from './printing.ts';
import type { ReplOptions } from './server.ts';

const servers = lazy(() => import('./server.ts'));
const evaluation = lazy(() => import('./evaluate.ts'));

const repl = { start: (options?: ReplOptions | string) => new (servers().REPLServer)(options), writer };
const offeredModules = () => builtinModules.filter((name) => !/^(_|node:)/.test(name));

defineLazy(repl, { builtinModules: offeredModules, _builtinLibs: offeredModules }, { enumerable: false });

export default defineLazy(repl, {
  ...exportsOf(servers, 'REPLServer'),
  ...exportsOf(evaluation, 'REPL_MODE_SLOPPY', 'REPL_MODE_STRICT', 'Recoverable', 'isValidSyntax'),
});
