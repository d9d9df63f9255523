import { illegalConstructor } from '../../engine/errors.ts';
import { process } from '../process/process.ts';
import { availableParallelism, systemNames } from './os_binding.js';

export class Navigator {
  constructor() {
    throw illegalConstructor();
  }

  get hardwareConcurrency(): number {
    return availableParallelism();
  }

  get language(): string {
    return new Intl.DateTimeFormat().resolvedOptions().locale;
  }

  get languages(): readonly string[] {
    return Object.freeze([this.language]);
  }

  /** Packages look for Node's name here. */
  get userAgent(): string {
    return `Node.js/${Number.parseInt(process.version.slice(1), 10)}`;
  }

  get platform(): string {
    const [type, , , machine] = systemNames();
    return `${type} ${machine}`;
  }
}

export const navigator: Navigator = Object.create(Navigator.prototype);
