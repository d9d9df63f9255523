// The bare `process`, apart from its members so that their modules can import it without a cycle.
import { EventEmitter } from '../events/emitter.ts';
import type { Process } from './process.ts';

// biome-ignore lint/complexity/useArrowFunction: it is a constructor, and programs see its name
const ProcessConstructor = function process() {};
Object.setPrototypeOf(ProcessConstructor.prototype, EventEmitter.prototype);

export const process: Process = Reflect.construct(EventEmitter, [], ProcessConstructor);
