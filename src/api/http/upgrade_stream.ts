// The stream that 'upgrade' hands out when the request has a body. Writes go straight to the socket, while reads wait
// until the body has passed, since the new protocol begins only there.
import { Buffer } from '../buffer/buffer.ts';
import { Duplex } from '../stream/duplex.ts';
import type { IncomingMessage } from './incoming_message.ts';
import type { ServerConnection } from './server_connection.ts';

export function upgradeAfterBody(connection: ServerConnection, request: IncomingMessage): void {
  const { socket } = connection;
  let hasBodyPassed = false;
  const stream = new Duplex({
    allowHalfOpen: socket.allowHalfOpen,
    // Reading must not wait for ever on a body that nobody reads.
    read: () => void (hasBodyPassed ? socket : request).resume(),
    write: (chunk, encoding, done) => void socket.write(chunk, encoding, done),
    final: (done) => void socket.end(done),
    destroy(error, done) {
      socket.destroy(error);
      done(error);
    },
  });
  socket.on('error', (error: Error) => stream.destroy(error));
  socket.on('close', () => socket.readableEnded || stream.destroy());
  connection.afterUpgradeBody = (rest) => {
    hasBodyPassed = true;
    if (rest.length > 0) stream.push(rest);
    socket.on('data', (chunk: Buffer) => stream.push(chunk) || socket.pause());
    socket.on('end', () => stream.push(null));
  };
  connection.server.emit('upgrade', request, stream, Buffer.alloc(0));
}
