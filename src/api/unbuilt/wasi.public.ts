import { unbuiltFunctions } from './unbuilt_module.ts';

export default unbuiltFunctions('wasi', 'WASI');
