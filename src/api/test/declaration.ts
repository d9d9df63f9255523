// The arguments of test() and suite(), each of which is optional, checked and put in one shape.
import { invalidArgType } from '../../engine/errors.ts';
import { validateStringArray, validateUint32 } from '../../engine/validate.ts';
import { callSites } from '../util/call_sites_binding.js';
import { type Body, type Limits, validateLimits } from './invocation.ts';

export interface TestOptions extends Limits {
  concurrency?: number | boolean | null;
  expectFailure?: unknown;
  only?: boolean;
  plan?: number;
  skip?: boolean | string;
  tags?: string[];
  todo?: boolean | string;
}

export interface Location {
  file: string;
  line: number;
  column: number;
}

export interface Declaration {
  kind: 'root' | 'suite' | 'test';
  name: string;
  options: TestOptions;
  body: Body | undefined;
  location: Location | undefined;
}

function validateOptions(options: TestOptions): void {
  const concurrency: unknown = options.concurrency ?? true;
  if (typeof concurrency === 'number') validateUint32(concurrency, 'options.concurrency', 1);
  else if (typeof concurrency !== 'boolean')
    throw invalidArgType('options.concurrency', ['boolean', 'number'], concurrency);
  validateLimits(options);
  if (options.plan !== undefined) validateUint32(options.plan, 'options.plan');
  if (options.tags !== undefined) validateStringArray(options.tags, 'options.tags');
}

/** Call it straight from the public function: the location is that of its caller's caller. */
export function declare(kind: 'suite' | 'test', args: unknown[], overrides?: TestOptions): Declaration {
  const body = args.find((arg) => typeof arg === 'function') as Body | undefined;
  const given = args.slice(0, 2).find((arg) => typeof arg === 'object' && arg !== null);
  const options = { ...given, ...overrides };
  validateOptions(options);
  const name = (typeof args[0] === 'string' && args[0]) || body?.name || '<anonymous>';
  const site = callSites(3)[2];
  if (site === undefined) return { kind, name, options, body, location: undefined };
  const file = site[2].startsWith('file://') ? decodeURIComponent(site[2].slice('file://'.length)) : site[2];
  return { kind, name, options, body, location: { file, line: site[3], column: site[4] } };
}
