import { illegalConstructor } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { process } from '../process/process.ts';
import { availableParallelism, systemNames } from './os_binding.js';

const lockManager = lazy(() => import('../locks/lock_manager.ts'));

export class Navigator {
  constructor() {
    throw illegalConstructor();
  }

  get hardwareConcurrency(): number {
    return availableParallelism();
  }

  get locks(): object {
    return lockManager().locks;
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
