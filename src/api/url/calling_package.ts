// Some deprecation warnings are for a program's own code only: its author cannot mend a package's.
import { callSites } from '../util/call_sites_binding.js';

/** Whether the nearest caller outside the runtime lies under node_modules. */
export function calledFromPackage(): boolean {
  const caller = callSites(32).find(([, , script]) => script !== '' && !script.startsWith('node:'));
  return caller?.[2].includes('/node_modules/') ?? false;
}
