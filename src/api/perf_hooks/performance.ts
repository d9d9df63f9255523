import { elapsedMs } from '../../engine/engine_binding.js';

export const performance = { now: elapsedMs };
