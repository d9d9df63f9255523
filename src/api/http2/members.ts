// What the public classes of sessions and streams have in common.
import { validateFunction } from '../../engine/validate.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { checkedDuration, IdleTimer } from '../net/idle_timer.ts';

/** A symbol, not #private, because packages wrap these objects in proxies. */
export const kState: unique symbol = Symbol('state');

/** A session's method for a stream that the peer has opened. */
export const kAccept: unique symbol = Symbol('accept');

export type Inspector = (value: unknown, options: object) => string;

type Timed = EventEmitter & { timeout?: number; _onTimeout(): void };

/** What setTimeout does. */
export function applyTimeout(
  owner: Timed,
  state: { timer: IdleTimer | undefined; idleMs(): number },
  msecs: number,
  callback?: () => void,
): void {
  const ms = checkedDuration(msecs, 'msecs');
  if (callback !== undefined) validateFunction(callback, 'callback');
  owner.timeout = msecs;
  state.timer?.stop();
  state.timer = ms === 0 ? undefined : new IdleTimer({ _handle: state, _onTimeout: () => owner._onTimeout() }, ms);
  if (callback === undefined) return;
  if (ms === 0) owner.removeListener('timeout', callback);
  else owner.once('timeout', callback);
}
