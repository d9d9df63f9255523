// channel.h describes these.
export interface Channel {
  readonly native: 'Channel';
}
export type Field = number | string | ArrayBuffer;
export type ResourceRecord = [type: number, ttl: number, fields: Field[]];
export type Answer = (failure: string, records: ResourceRecord[]) => void;

export function openChannel(timeout: number, tries: number, maxTimeout: number): Channel;
export function query(channel: Channel, name: string, type: number, callback: Answer): void;
export function reverse(channel: Channel, ip: string, callback: Answer): void;
export function cancel(channel: Channel): void;
export function servers(channel: Channel): string;
export function setServers(channel: Channel, list: string): string | undefined;
export function setLocalAddresses(channel: Channel, ipv4: string, ipv6: string): void;
