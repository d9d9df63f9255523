export { CustomEvent, Event } from './event.ts';
export { EventTarget } from './event_target.ts';
