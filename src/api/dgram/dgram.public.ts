// node:dgram.
import { Socket } from './socket.ts';

function createSocket(options: unknown, listener?: () => void): Socket {
  return new Socket(options, listener);
}

export default { createSocket, Socket };
