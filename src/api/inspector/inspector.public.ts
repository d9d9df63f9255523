import { unbuiltFunctions } from '../unbuilt/unbuilt_module.ts';
import { Session } from './session.ts';

export default {
  ...unbuiltFunctions('inspector', 'open waitForDebugger'),
  // No debugger can be attached, so there is none to name or to close.
  url: () => undefined,
  close() {},
  Session,
};
