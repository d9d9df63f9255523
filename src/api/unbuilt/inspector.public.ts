import { unbuiltFunctions } from './unbuilt_module.ts';

/** url() is how programs ask whether a debugger is attached. */
export default { ...unbuiltFunctions('inspector', 'Session open close waitForDebugger'), url: () => undefined };
