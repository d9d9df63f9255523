import { unbuiltFunctions } from '../unbuilt/unbuilt_module.ts';
import { Session } from './session.ts';

const consoleMethods =
  `assert clear count countReset debug dir dirxml error group groupCollapsed groupEnd info log profile
  profileEnd table time timeEnd timeLog timeStamp trace warn`.split(/\s+/);

export default {
  ...unbuiltFunctions('inspector', 'open waitForDebugger'),
  // No debugger can be attached, so there is none to name, to close or to print to.
  url: () => undefined,
  close() {},
  console: Object.fromEntries(consoleMethods.map((name) => [name, () => {}])),
  Session,
};
