// Domain, and the routes by which errors reach one: an uncaught exception, or an emitter's 'error' event.
import { codedError } from '../../engine/errors.ts';
import { EventEmitter, type EventName } from '../events/emitter.ts';
import { activeDomain, domainStack, setDomainStack } from './active_domains.ts';

type AnyFunction = (...args: unknown[]) => unknown;
type Member = { domain?: Domain | null | undefined };

export function setDomainOf(holder: object, value: unknown): void {
  Reflect.defineProperty(holder, 'domain', { value, writable: true, configurable: true, enumerable: false });
}

function blame(error: unknown, domain: Domain, details: object): void {
  if (Object(error) !== error) return;
  setDomainOf(error as object, domain);
  for (const [name, value] of Object.entries(details)) Reflect.set(error as object, name, value);
}

/** Emits the error from outside the domain, so that what its listener throws goes to the next one out. */
function emitOutside(domain: Domain, error: unknown): boolean {
  const stack = domainStack();
  setDomainStack(stack.slice(0, stack.findLastIndex((entered) => entered !== domain) + 1));
  const heard = domain.emit('error', error);
  setDomainStack(stack);
  return heard;
}

function runIn(domain: Domain, callback: AnyFunction, receiver: unknown, args: unknown[]): unknown {
  domain.enter();
  // No `finally`: an exception must still be inside the domain when it reaches the loop.
  const result = Reflect.apply(callback, receiver, args);
  domain.exit();
  return result;
}

export class Domain extends EventEmitter {
  members: Member[] = [];
  declare domain: Domain | null;

  enter(): void {
    setDomainStack([...domainStack(), this]);
  }

  /** Also leaves the domains that were entered inside this one. */
  exit(): void {
    const stack = domainStack();
    if (stack.includes(this)) setDomainStack(stack.slice(0, stack.lastIndexOf(this)));
  }

  add(member: Member): void {
    if (member.domain === this) return;
    member.domain?.remove(member);
    // A domain cannot belong to one of its own members.
    for (let outer = this.domain; outer; outer = outer.domain) if (outer === member) return;
    setDomainOf(member, this);
    this.members.push(member);
  }

  remove(member: Member): void {
    member.domain = null;
    if (this.members.includes(member)) this.members.splice(this.members.indexOf(member), 1);
  }

  run(callback: AnyFunction, ...args: unknown[]): unknown {
    return runIn(this, callback, this, args);
  }

  intercept(callback: AnyFunction): AnyFunction {
    const domain = this;
    return function (this: unknown, error: unknown, ...args: unknown[]) {
      if (!(error instanceof Error)) return runIn(domain, callback, this, args);
      blame(error, domain, { domainBound: callback, domainThrown: false });
      return void domain.emit('error', error);
    };
  }

  bind(callback: AnyFunction): AnyFunction {
    const domain = this;
    function bound(this: unknown, ...args: unknown[]): unknown {
      return runIn(domain, callback, this, args);
    }
    setDomainOf(bound, domain);
    return bound;
  }
}

const listens = (domain: Domain) => domain.listenerCount('error') > 0;

/** True if a domain took it. What the outermost listener throws is thrown from here. */
export function offerToDomains(thrown: unknown): boolean {
  let error = thrown;
  try {
    for (let domain = activeDomain(); domain !== undefined; domain = activeDomain()) {
      blame(error, domain, { domainThrown: true });
      const outer = domainStack().slice(0, domainStack().findLastIndex((entered) => entered !== domain) + 1);
      setDomainStack(outer);
      if (!listens(domain)) continue;
      try {
        return domain.emit('error', error);
      } catch (next) {
        if (!outer.some(listens)) throw next;
        setDomainStack(outer);
        error = next;
      }
    }
    return false;
  } finally {
    setDomainStack([]);
  }
}

/** Makes every emitter belong to the domain in which it is made, and emit inside it. */
export function bindEmitters(process: object): void {
  const { init, prototype } = EventEmitter;
  const { emit } = prototype;
  EventEmitter.usingDomains = true;
  EventEmitter.init = function (this: EventEmitter, ...args: Parameters<typeof init>) {
    setDomainOf(this, (this instanceof Domain ? undefined : activeDomain()) ?? null);
    return init.apply(this, args);
  };
  prototype.emit = function (this: EventEmitter & Member, type: EventName, ...args: unknown[]): boolean {
    const { domain } = this;
    if (!domain || this === process) return emit.call(this, type, ...args);
    if (type !== 'error' || this.listenerCount(type) > 0) {
      return runIn(domain, emit as AnyFunction, this, [type, ...args]) as boolean;
    }
    const error = args[0] || codedError(Error, 'ERR_UNHANDLED_ERROR', 'Unhandled error.');
    blame(error, domain, { domainEmitter: this, domainThrown: false });
    emitOutside(domain, error);
    return false;
  };
}
