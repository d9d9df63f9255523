import { EventEmitter } from './emitter.ts';

export default EventEmitter;
