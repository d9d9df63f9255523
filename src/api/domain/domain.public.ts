// The deprecated domain module. Loading it changes `process` and EventEmitter, as in Node.
import { process } from '../process/process.ts';
import { firstRefusal } from '../process/uncaught.ts';
import { activeDomain, domainStack, hasEnteredAny, setDomainStack } from './active_domains.ts';
import { bindEmitters, Domain, offerToDomains } from './domain.ts';

const active: PropertyDescriptor = {
  get: () => (hasEnteredAny() ? activeDomain() : null),
  set: (domain: unknown) => setDomainStack(domain instanceof Domain ? [...domainStack(), domain] : []),
  enumerable: true,
  configurable: true,
};

Object.defineProperty(process, 'domain', active);
bindEmitters(process);
firstRefusal.offer = offerToDomains;

const create = (): Domain => new Domain();

export default Object.defineProperties(
  { Domain, createDomain: create, create },
  { active, _stack: { get: domainStack, enumerable: true } },
);
