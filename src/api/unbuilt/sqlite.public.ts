import { unbuiltFunctions } from './unbuilt_module.ts';

export default unbuiltFunctions('sqlite', 'DatabaseSync StatementSync backup');
