import { unbuiltFunctions } from './unbuilt_module.ts';

export default unbuiltFunctions('repl', 'start REPLServer Recoverable writer');
