import { dlopenFlags, errorNumbers, priorities, signalNumbers } from './os_constants_binding.js';

function table(entries: [string, number][]): Readonly<Record<string, number>> {
  return Object.setPrototypeOf(Object.fromEntries(entries), null);
}

export const signals = Object.freeze(table(signalNumbers()));
export const errno = table(errorNumbers());
export const dlopen = table(dlopenFlags());
export const priority = table(priorities());
