// node:dns/promises.
import { defineLazy } from '../../engine/lazy.ts';
import { promised } from './lookup.ts';
import { defaultQueries, resolvers, sharedMembers } from './shared_members.ts';

export default defineLazy(
  { ...promised, ...sharedMembers, ...defaultQueries('PromisesResolver') },
  { Resolver: () => resolvers().PromisesResolver },
);
