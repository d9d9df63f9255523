// Sockets, servers and children in words.
import type { AddressInfo, Handle } from '../../api/net/handle.ts';
import type { StreamHandle } from '../../api/net/stream_handle.ts';
import type { ActiveHandle } from '../../api/process/resources.ts';
import { streamIsIdle } from './alive_binding.js';

interface Owner {
  pid?: number;
  spawnargs?: string[];
  address?(): unknown;
  listen?: unknown;
}

const standardStreams = ['stdin', 'stdout', 'stderr'];

function addressOf(handle: Handle, end: 'getsockname' | 'getpeername'): string | undefined {
  const name: Partial<AddressInfo> = {};
  handle[end](name);
  return name.address && `${name.family === 'IPv6' ? `[${name.address}]` : name.address}:${name.port}`;
}

function endsOf(handle: Handle): string {
  const [local, peer] = [addressOf(handle, 'getsockname'), addressOf(handle, 'getpeername')];
  if (peer !== undefined) return `from ${local} to ${peer}`;
  return local === undefined ? '' : `on ${local}`;
}

export function describeHandle(active: ActiveHandle): [name: string, details: string] {
  if (active.describe !== undefined) return active.describe();
  const handle = active as Handle;
  const owner: Owner = active.owner ?? {};
  const descriptor = `on ${standardStreams[handle.fd] ?? `descriptor ${handle.fd}`}`;
  switch (active.resourceType) {
    case 'TCPServerWrap':
      return ['TCP server', endsOf(handle)];
    case 'TCPSocketWrap':
      return ['TCP socket', active.pendingRequest?.() === 'ConnectWrap' ? 'that is connecting' : endsOf(handle)];
    case 'UDPWrap':
      return ['UDP socket', endsOf(handle)];
    case 'ProcessWrap':
      return ['child process', `${owner.pid} (${owner.spawnargs?.join(' ').slice(0, 100)})`];
    case 'PipeWrap':
      return owner.listen ? ['Unix server', `on ${owner.address?.()}`] : ['pipe', descriptor];
    case 'TTYWrap':
      return ['terminal', descriptor];
    default:
      return [active.resourceType ?? 'handle', ''];
  }
}

/** Whether it is referenced but waits for nothing, as stdout or a paused socket does. */
export function isIdle(handle: ActiveHandle): boolean {
  const { fd, stream } = handle as Partial<StreamHandle>;
  if (handle.resourceType === 'UDPWrap') return (fd as number) < 0;
  return stream !== undefined && streamIsIdle(stream);
}
