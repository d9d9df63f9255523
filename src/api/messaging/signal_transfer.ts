// AbortSignals that can be transferred. The original stays usable, and tells each copy when it aborts.

import { invalidArgType } from '../../engine/errors.ts';
import { cloneMethod, transferMethod } from '../../engine/symbols.ts';
import { AbortController, AbortSignal } from '../events/abort.ts';
import { alwaysRuns } from '../events/event_target.ts';
import type { Departure, Description } from '../v8/clone_protocol.ts';
import { Link } from './link.ts';
import { openChannel, type PortHandle } from './port_binding.js';

function describeSignal(signal: AbortSignal): Description {
  if (signal.aborted) return ['AbortSignal', { reason: signal.reason }];
  const [near, far] = openChannel();
  const link = new Link(near, { message() {}, closed: () => signal.removeEventListener('abort', tell) });
  function tell(): void {
    link.send(signal.reason);
    link.close();
  }
  signal.addEventListener('abort', tell, { once: true, [alwaysRuns]: true });
  return ['AbortSignal', { handle: far }];
}

export function transferableAbortSignal(signal: AbortSignal): AbortSignal {
  if (!(signal instanceof AbortSignal)) throw invalidArgType('signal', 'AbortSignal', signal);
  return Object.defineProperties(signal, {
    [cloneMethod]: { value: null, configurable: true },
    [transferMethod]: { value: (): Departure => () => describeSignal(signal), configurable: true },
  });
}

export function transferableAbortController(): AbortController {
  const controller = new AbortController();
  transferableAbortSignal(controller.signal);
  return controller;
}

export function reviveSignal({ handle, reason }: { handle?: PortHandle; reason?: unknown }): AbortSignal {
  const controller = transferableAbortController();
  if (handle === undefined) controller.abort(reason);
  else new Link(handle, { message: (sent) => controller.abort(sent) }).setFlowing(true);
  return controller.signal;
}
