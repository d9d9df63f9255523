// The global fetch. Many programs only check that it exists, so the rest loads at the first call.
import { lazy } from '../../engine/lazy.ts';
import type { Response } from './response.ts';

const fetching = lazy(() => import('./fetching.ts'));

export function fetch(input: unknown, init: unknown = undefined): Promise<Response> {
  return fetching().startFetch(input, init);
}
