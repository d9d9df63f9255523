import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import type { ReplOptions } from './server.ts';

const servers = lazy(() => import('./server.ts'));
const evaluation = lazy(() => import('./evaluate.ts'));

export default defineLazy(
  { start: (options?: ReplOptions | string) => new (servers().REPLServer)(options) },
  { ...exportsOf(servers, 'REPLServer'), ...exportsOf(evaluation, 'Recoverable') },
);
