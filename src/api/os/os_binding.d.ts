export function hostname(): string;
export function homedir(): string;
export function availableParallelism(): number;
export function freemem(): number;
export function totalmem(): number;
export function systemNames(): [type: string, release: string, version: string, machine: string];
export function uptime(): number;
export function loadavg(): number[];
export function processors(): [model: string, speed: number, times: number[]][];
/** Only an IPv6 address has a scope. */
export function interfaces(): [
  name: string,
  address: string,
  netmask: string,
  mac: number[],
  internal: boolean,
  scope?: number,
][];
export function currentUser(): [uid: number, gid: number, username: string, homedir: string, shell?: string];
export function getPriority(pid: number): number;
export function setPriority(pid: number, priority: number): void;
