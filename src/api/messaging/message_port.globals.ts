export { MessageChannel, MessagePort } from './message_port.ts';
