export { BroadcastChannel } from './broadcast_channel.ts';
