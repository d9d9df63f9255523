// node:test/reporters. These consume the event stream of run(), which is not built; --test-reporter works without them.
import { notBuilt } from '../../engine/errors.ts';

function lacking(): never {
  throw notBuilt('node:test/reporters');
}

export default { dot: lacking, junit: lacking, spec: lacking, tap: lacking, lcov: lacking };
