// rondo has no clusters yet. Programs load this module only to learn that they are the primary.
import { notBuilt } from '../../engine/errors.ts';
import { EventEmitter } from '../events/emitter.ts';

function unavailable(): never {
  throw notBuilt('cluster workers');
}

export default Object.assign(new EventEmitter(), {
  isPrimary: true,
  isMaster: true,
  isWorker: false,
  workers: {},
  settings: {},
  fork: unavailable,
  setupPrimary: unavailable,
  setupMaster: unavailable,
  disconnect: unavailable,
});
