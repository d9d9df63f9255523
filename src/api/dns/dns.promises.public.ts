// node:dns/promises.
import { promised } from './lookup.ts';
import { sharedMembers } from './shared_members.ts';

export default { ...promised, ...sharedMembers };
