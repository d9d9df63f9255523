// Users and groups, each given by number or by name.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { validateArray, validateUint32 } from '../../engine/validate.ts';
import * as binding from './credentials_binding.js';

export const { getuid, geteuid, getgid, getegid, getgroups } = binding;

type Id = number | string;

function validateId(id: unknown, name: string): asserts id is Id {
  if (typeof id === 'number') validateUint32(id, name);
  else if (typeof id !== 'string') throw invalidArgType(name, ['number', 'string'], id);
}

function toNumber(kind: 'User' | 'Group', id: unknown, name = 'id'): number {
  validateId(id, name);
  if (typeof id === 'number') return id;
  const found = kind === 'User' ? binding.userId(id) : binding.groupId(id);
  if (found === undefined)
    throw codedError(Error, 'ERR_UNKNOWN_CREDENTIAL', `${kind} identifier does not exist: ${id}`);
  return found;
}

export const setuid = (id: Id): void => binding.setuid(toNumber('User', id));
export const seteuid = (id: Id): void => binding.seteuid(toNumber('User', id));
export const setgid = (id: Id): void => binding.setgid(toNumber('Group', id));
export const setegid = (id: Id): void => binding.setegid(toNumber('Group', id));

export function setgroups(groups: Id[]): void {
  validateArray(groups, 'groups');
  binding.setgroups(Array.from(groups, (group, index) => toNumber('Group', group, `groups[${index}]`)));
}

export function initgroups(user: Id, extraGroup: Id): void {
  validateId(user, 'user');
  const group = toNumber('Group', extraGroup, 'extraGroup');
  const name = typeof user === 'string' ? user : binding.userName(user);
  if (name === undefined) throw codedError(Error, 'ERR_UNKNOWN_CREDENTIAL', `User identifier does not exist: ${user}`);
  binding.initgroups(name, group);
}
