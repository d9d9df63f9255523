// node:child_process. The asynchronous half needs sockets and streams, so it loads on first use.
import { defineLazy, lazy } from '../../engine/lazy.ts';

const children = lazy(() => import('./child.ts'));
const spawning = lazy(() => import('./spawn.ts'));
const executing = lazy(() => import('./exec.ts'));
const waiting = lazy(() => import('./sync.ts'));

export default defineLazy(
  {},
  {
    ChildProcess: () => children().ChildProcess,
    exec: () => executing().exec,
    execFile: () => executing().execFile,
    execFileSync: () => waiting().execFileSync,
    execSync: () => waiting().execSync,
    fork: () => spawning().fork,
    spawn: () => spawning().spawn,
    spawnSync: () => waiting().spawnSync,
  },
);
