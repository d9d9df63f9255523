export { CloseEvent } from './close_event.ts';
export { ErrorEvent } from './error_event.ts';
export { MessageEvent } from './message_event.ts';
