// How the fields of an incoming message become the objects `headers` and `headersDistinct`.

export type Headers = Record<string, string | string[] | undefined>;
export type DistinctHeaders = Record<string, string[]>;

/** Fields that make sense only once. Their repeats are dropped. */
const singletons = new Set([
  'age',
  'authorization',
  'content-length',
  'content-type',
  'etag',
  'expires',
  'from',
  'host',
  'if-modified-since',
  'if-unmodified-since',
  'last-modified',
  'location',
  'max-forwards',
  'proxy-authorization',
  'referer',
  'retry-after',
  'server',
  'user-agent',
]);

export function joinField(headers: Headers, name: string, value: string): void {
  const present = headers[name];
  if (name === 'set-cookie') {
    if (present === undefined) headers[name] = [value];
    else (present as string[]).push(value);
  } else if (typeof present === 'string') {
    headers[name] = present + (name === 'cookie' ? '; ' : ', ') + value;
  } else {
    headers[name] = value;
  }
}

export function addField(headers: Headers, name: string, value: string): void {
  const present = headers[name];
  if (present === undefined && name !== 'set-cookie') headers[name] = value;
  else if (!singletons.has(name)) joinField(headers, name, value);
}

export function addDistinctField(headers: DistinctHeaders, name: string, value: string): void {
  const present = headers[name];
  if (present === undefined) headers[name] = [value];
  else present.push(value);
}
