import { defineLazy, lazy } from '../../engine/lazy.ts';
import { promisifyCustom } from '../../engine/symbols.ts';
import { clearImmediate, setImmediate } from './immediates.ts';
import { clearInterval, clearTimeout, setInterval, setTimeout } from './timeouts.ts';

const promises = lazy(() => import('./timers.promises.public.ts'));

Object.defineProperty(setTimeout, promisifyCustom, { enumerable: true, get: () => promises().default.setTimeout });
Object.defineProperty(setImmediate, promisifyCustom, { enumerable: true, get: () => promises().default.setImmediate });

export const timerFunctions = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };

export default defineLazy({ ...timerFunctions }, { promises: () => promises().default });
