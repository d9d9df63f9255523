// The kinds of query, and the shapes in which Node gives their records.
import { decodeWhole } from '../buffer/buffer_binding.js';
import { LATIN1 } from '../buffer/encodings.ts';
import type { Field, ResourceRecord } from './resolver_binding.js';

export interface RecordKind {
  /** Such as 'MX'. */
  readonly name: string;
  readonly type: number;
  /** As resolveAny shows it. */
  describe(fields: Field[], ttl: number): Record<string, unknown>;
  /** The member that is the whole result of the kind's own query, if there is one. */
  readonly essence: string | undefined;
}

const text = (field: Field | undefined): string => decodeWhole(field as ArrayBuffer, LATIN1);

function kind(name: string, type: number, describe: RecordKind['describe'], essence?: string): RecordKind {
  return { name, type, describe, essence };
}

const named = (names: string) => (fields: Field[]) =>
  Object.fromEntries(names.split(' ').map((name, index) => [name, fields[index]]));

/** In the order of resolveAny's results. */
const kinds = [
  kind('A', 1, ([address], ttl) => ({ address, ttl, type: 'A' }), 'address'),
  kind('CNAME', 5, ([value]) => ({ value, type: 'CNAME' }), 'value'),
  kind('AAAA', 28, ([address], ttl) => ({ address, ttl, type: 'AAAA' }), 'address'),
  kind('MX', 15, ([priority, exchange]) => ({ exchange, priority, type: 'MX' })),
  kind('NS', 2, ([value]) => ({ value, type: 'NS' }), 'value'),
  kind('TXT', 16, (strings) => ({ entries: strings.map(text), type: 'TXT' }), 'entries'),
  kind('SRV', 33, ([priority, weight, port, name]) => ({ name, port, priority, weight, type: 'SRV' })),
  kind('PTR', 12, ([value]) => ({ value, type: 'PTR' }), 'value'),
  kind('NAPTR', 35, ([order, preference, flags, service, regexp, replacement]) => {
    return { flags, service, regexp, replacement, order, preference, type: undefined };
  }),
  kind('SOA', 6, named('nsname hostmaster serial refresh retry expire minttl type')),
  kind('TLSA', 52, named('certUsage selector match data')),
  kind('CAA', 257, ([critical, tag, value]) => ({ critical, type: 'CAA', [tag as string]: text(value) })),
];
const anyKind = kind('ANY', 255, () => ({}));

export const kindsByName = new Map([anyKind, ...kinds].map((each) => [each.name, each]));

function described({ type, describe }: RecordKind, records: ResourceRecord[]): Record<string, unknown>[] {
  return records.filter((record) => record[0] === type).map(([, ttl, fields]) => describe(fields, ttl));
}

/** Undefined if it must be one record and there is none. */
export function resultOf(asked: RecordKind, records: ResourceRecord[], withTtl: boolean): unknown {
  if (asked === anyKind) {
    return kinds.flatMap((each) => described(each, records).map((record) => ({ ...record, type: each.name })));
  }
  const found = described(asked, records);
  const { essence } = asked;
  if (essence === 'address' && withTtl) return found.map(({ address, ttl }) => ({ address, ttl }));
  if (essence !== undefined) return found.map((record) => record[essence]);
  return asked.name === 'SOA' ? found[0] : found;
}
