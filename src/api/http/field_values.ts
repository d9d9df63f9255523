// The values of the fields that a server writes itself.
import { invalidArgValue } from '../../engine/errors.ts';

const RealDate = Date;
const { now } = Date;
const date = { second: 0, text: '' };

export function currentDate(): string {
  const second = Math.floor(now() / 1000);
  if (second !== date.second) Object.assign(date, { second, text: new RealDate(second * 1000).toUTCString() });
  return date.text;
}

const linkFormat = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s=]+(?:=(?:"[^"]*"|[^;"\s]*))?)*$/;

export function linkValue(hints: unknown): string {
  const links: unknown[] = [hints].flat();
  if (links.every((link) => typeof link === 'string' && linkFormat.test(link))) return links.join(', ');
  throw invalidArgValue('hints', hints, 'must be an array or string of format "</styles.css>; rel=preload; as=style"');
}
