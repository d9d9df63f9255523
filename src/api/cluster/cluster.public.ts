// node:cluster, which is a different object in a worker.
import { lazy } from '../../engine/lazy.ts';
import { role } from './role.ts';

const primary = lazy(() => import('./primary_side.ts'));
const worker = lazy(() => import('./worker_side.ts'));

export default (role.isWorker ? worker() : primary()).cluster as ReturnType<typeof worker>['cluster'];
