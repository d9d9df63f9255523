// The domains that have been entered. They live in the async context, so whatever callback or promise
// is made inside a domain runs inside it, with no hook on each.

import { nextTick } from '../../engine/ticks.ts';
import { AsyncLocalStorage } from '../async_hooks/async_local_storage.ts';
import type { Domain } from './domain.ts';

const storage = new AsyncLocalStorage<{ stack: readonly Domain[]; era: number }>();

/** Counts the stretches of synchronous code that changed the stack. */
let era = 0;
let isEraEnding = false;

function endEra(): void {
  era++;
  isEraEnding = false;
}

/** Outermost first. A later callback is inside only the innermost of those that were entered when it was made. */
export function domainStack(): readonly Domain[] {
  const entered = storage.getStore();
  if (entered === undefined) return [];
  return entered.era === era ? entered.stack : entered.stack.slice(-1);
}

export function setDomainStack(stack: readonly Domain[]): void {
  if (!isEraEnding) nextTick(endEra);
  isEraEnding = true;
  storage.enterWith({ stack, era });
}

export const activeDomain = (): Domain | undefined => storage.getStore()?.stack.at(-1);
export const hasEnteredAny = (): boolean => storage.getStore() !== undefined;
