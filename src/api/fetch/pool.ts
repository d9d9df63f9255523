// The open connections of fetch, and the idle ones by route. One unreferenced timer sweeps them all for timeouts,
// so a request sets no timer of its own.
import { elapsedMs } from '../../engine/engine_binding.js';
import { setTimeout } from '../timers/timeouts.ts';
import type { ClientConnection } from './client_connection.ts';

const sweepMs = 500;
const open = new Set<ClientConnection>();
/** The newest is last, and is taken first, so that spare connections age and close. */
const idleByRoute = new Map<string, ClientConnection[]>();
let isSweeping = false;

function sweep(): void {
  const now = elapsedMs();
  for (const connection of open) connection.checkTimeout(now);
  for (const [route, idle] of idleByRoute) {
    const left = idle.filter((connection) => open.has(connection));
    if (left.length > 0) idleByRoute.set(route, left);
    else idleByRoute.delete(route);
  }
  isSweeping = open.size > 0;
  if (isSweeping) setTimeout(sweep, sweepMs).unref();
}

export function enrol(connection: ClientConnection): void {
  open.add(connection);
  if (!isSweeping) setTimeout(sweep, sweepMs).unref();
  isSweeping = true;
}

/** An idle list forgets it at the next sweep. */
export function withdraw(connection: ClientConnection): void {
  open.delete(connection);
}

export function addIdle(route: string, connection: ClientConnection): void {
  const idle = idleByRoute.get(route);
  if (idle === undefined) idleByRoute.set(route, [connection]);
  else idle.push(connection);
}

export function takeIdle(route: string): ClientConnection | undefined {
  const idle = idleByRoute.get(route);
  if (idle === undefined) return undefined;
  const now = elapsedMs();
  for (let connection = idle.pop(); connection !== undefined; connection = idle.pop()) {
    // The sweep is late if the loop has been blocked.
    connection.checkTimeout(now);
    if (!connection.isClosed) return connection;
  }
  return undefined;
}
