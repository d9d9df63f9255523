// The bare `process`, apart from its members so that their modules can import it without a cycle.
import { EventEmitter } from '../events/emitter.ts';
import type { Process } from './process.ts';

const ProcessConstructor = function process() {};
Object.setPrototypeOf(ProcessConstructor.prototype, EventEmitter.prototype);

export const process: Process = Reflect.construct(EventEmitter, [], ProcessConstructor);
