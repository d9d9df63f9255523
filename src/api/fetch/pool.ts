// The open connections of fetch, and the idle ones by route. One unreferenced timer sweeps them all for timeouts,
// so a request sets no timer of its own.
import { elapsedMs } from '../../engine/engine_binding.js';
import { setTimeout } from '../timers/timeouts.ts';
import type { ClientConnection } from './client_connection.ts';
import type { Exchange } from './exchange.ts';

// Node's limits.
export const silenceMs = 300_000;
export const usualIdleMs = 4000;

interface Swept {
  checkTimeout(now: number): void;
}

/** Takes many exchanges at once: an HTTP/2 connection, or one that may turn out to be. */
export interface Shared {
  readonly hasRoom: boolean;
  carry(exchange: Exchange): void;
}

const sweepMs = 500;
const open = new Set<Swept>();
const sharedByRoute = new Map<string, Set<Shared>>();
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

export function enrol(connection: Swept): void {
  open.add(connection);
  if (!isSweeping) setTimeout(sweep, sweepMs).unref();
  isSweeping = true;
}

/** An idle list forgets it at the next sweep. */
export function withdraw(connection: Swept): void {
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

export function share(route: string, shared: Shared): void {
  sharedByRoute.set(route, (sharedByRoute.get(route) ?? new Set()).add(shared));
}

export function stopSharing(route: string, shared: Shared): void {
  const all = sharedByRoute.get(route);
  if (all?.delete(shared) && all.size === 0) sharedByRoute.delete(route);
}

export function findShared(route: string): Shared | undefined {
  const all = sharedByRoute.get(route);
  if (all !== undefined) for (const shared of all) if (shared.hasRoom) return shared;
  return undefined;
}
