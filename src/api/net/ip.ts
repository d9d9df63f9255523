// Checks on addresses and ports.
import { type CodedError, codedError, describeType } from '../../engine/errors.ts';
import { ipVersion } from './socket_binding.js';

const validZone = /^[^%]+%[\w.:-]+$/;

export function isIP(input: unknown): 0 | 4 | 6 {
  const text = `${input}`;
  const version = ipVersion(text);
  return version === 6 && text.includes('%') && !validZone.test(text) ? 0 : version;
}

export function isIPv4(input: unknown): boolean {
  return isIP(input) === 4;
}

export function isIPv6(input: unknown): boolean {
  return isIP(input) === 6;
}

export function checkedPort(port: unknown, name = 'Port', lowest: 0 | 1 = 0): number {
  const number =
    typeof port === 'number' || (typeof port === 'string' && port.trim() !== '') ? Number(port) : Number.NaN;
  if (Number.isInteger(number) && number >= lowest && number <= 0xffff) return number | 0;
  const range = `${lowest === 0 ? '>=' : '>'} 0 and < 65536`;
  throw codedError(RangeError, 'ERR_SOCKET_BAD_PORT', `${name} should be ${range}. Received ${describeType(port)}.`);
}

export function invalidIp(address: unknown): CodedError {
  return codedError(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${address}`);
}

export function blockedIp(address: string): CodedError {
  return codedError(Error, 'ERR_IP_BLOCKED', `IP(${address}) is blocked by net.BlockList`);
}
