// --disable-proto, which holds for every context: each has an Object.prototype of its own.
import { codedError } from '../../engine/errors.ts';
import { optionValue } from '../../engine/options.ts';

function refuse(): never {
  const message = 'Accessing Object.prototype.__proto__ has been disallowed with --disable-proto=throw';
  throw codedError(Error, 'ERR_PROTO_ACCESS', message);
}

export function disableProto(global: object): void {
  let root = global;
  while (Object.getPrototypeOf(root) !== null) root = Object.getPrototypeOf(root);
  if (optionValue('--disable-proto') === 'delete') Reflect.deleteProperty(root, '__proto__');
  else Object.defineProperty(root, '__proto__', { get: refuse, set: refuse });
}
