import { unbuiltFunctions } from './unbuilt_module.ts';

export default unbuiltFunctions('trace_events', 'createTracing getEnabledCategories');
