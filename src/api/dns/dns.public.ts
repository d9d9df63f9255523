// node:dns.
import { defineLazy, lazy } from '../../engine/lazy.ts';
import { hintFlags, lookup, lookupService } from './lookup.ts';
import { defaultQueries, resolvers, sharedMembers } from './shared_members.ts';

const promises = lazy(() => import('./dns.promises.public.ts'));

export default defineLazy(
  { lookup, lookupService, ...hintFlags, ...sharedMembers, ...defaultQueries('Resolver') },
  { Resolver: () => resolvers().Resolver, promises: () => promises().default },
);
