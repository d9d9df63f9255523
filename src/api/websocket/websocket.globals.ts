export { WebSocket } from './websocket.ts';
