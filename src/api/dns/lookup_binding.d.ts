import type { Blocking } from '../../engine/blocking.ts';

export const findAddresses: Blocking<[hostname: string, family: number, hints: number], string[]>;
export const findNames: Blocking<[address: string, port: number], [hostname: string, service: string]>;
